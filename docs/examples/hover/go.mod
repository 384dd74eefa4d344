module hover

go 1.27.0

require subtick v0.0.0

replace subtick => ../../..
