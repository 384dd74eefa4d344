package ui

import (
	"subtick/game"
	"subtick/render"
)

// iconHeight is the height of every icon at scale 1, in layout units.
const iconHeight = 16

// Icon is a single-color shape made of convex quads.
type Icon struct {
	// Width is in layout units at scale 1.
	Width float32
	quads []quad
}

type quad = render.IconQuad

func rectQuad(x, y, w, h float32) quad { return quad{x, y, x + w, y, x + w, y + h, x, y + h} }

// The icons other than weapons.
var (
	HealthIcon = Icon{14, []quad{rectQuad(5, 1, 4, 14), rectQuad(0, 6, 5, 4), rectQuad(9, 6, 5, 4)}}
	ArmorIcon  = Icon{14, []quad{rectQuad(0, 1, 14, 8), {0, 9, 14, 9, 7, 16, 7, 16}}}
	HelmetIcon = Icon{16, []quad{{4, 1, 12, 1, 16, 5, 0, 5}, rectQuad(0, 5, 16, 4), {0, 9, 9, 9, 9, 15, 0, 13}}}
	SkullIcon  = Icon{12, []quad{
		{2, 2, 10, 2, 12, 4, 0, 4}, rectQuad(0, 4, 12, 2), rectQuad(0, 6, 2, 3), rectQuad(5, 6, 2, 3), rectQuad(10, 6, 2, 3),
		rectQuad(0, 9, 12, 2), rectQuad(2, 11, 2, 3), rectQuad(5, 11, 2, 3), rectQuad(8, 11, 2, 3),
	}}
	BombIcon       = Icon{16, []quad{rectQuad(0, 5, 16, 3), rectQuad(0, 9, 16, 3), rectQuad(0, 13, 16, 2), rectQuad(5, 2, 6, 12)}}
	LeftArrowIcon  = Icon{5, []quad{{5, 3, 5, 13, 0, 8, 0, 8}}}
	RightArrowIcon = Icon{5, []quad{{0, 3, 0, 13, 5, 8, 5, 8}}}
)

// WeaponIcons is indexed by weapon. NoWeapon, which marks an environmental death, is a skull.
var WeaponIcons = [game.NumWeapons]Icon{
	game.NoWeapon: SkullIcon,
	game.Knife:    {32, []quad{rectQuad(0, 6, 10, 4), rectQuad(10, 3, 2, 10), rectQuad(12, 5, 12, 6), {24, 5, 32, 5, 24, 11, 24, 11}}},
	game.Pistol:   {22, []quad{rectQuad(1, 2, 21, 4), rectQuad(2, 6, 16, 1), {3, 7, 8, 7, 6, 15, 0, 15}, rectQuad(8, 9, 4, 1), rectQuad(11, 7, 1, 2)}},
	game.Rifle: {46, []quad{
		{0, 4, 10, 4, 10, 7, 0, 11}, rectQuad(10, 3, 25, 5), rectQuad(35, 4, 11, 2), rectQuad(41, 2, 1, 2), rectQuad(14, 1, 7, 2),
		{13, 8, 17, 8, 15, 14, 11, 14}, {21, 8, 25, 8, 28, 15, 24, 16},
	}},
	game.Sniper: {54, []quad{
		{0, 6, 12, 6, 12, 9, 0, 13}, rectQuad(12, 6, 22, 4), rectQuad(34, 6, 16, 2), rectQuad(50, 5, 4, 4),
		rectQuad(14, 1, 16, 3), rectQuad(17, 4, 2, 2), rectQuad(25, 4, 2, 2), {13, 10, 17, 10, 15, 15, 12, 15}, rectQuad(22, 10, 5, 3),
	}},
}

// DrawIcon draws icon left-aligned and vertically centered in b.
func (p *Painter) DrawIcon(b Rect, icon *Icon, scale float32, c render.Color) {
	scale *= p.Scale
	p.Canvas.DrawIcon(b.X*p.Scale, (b.Y+b.H/2)*p.Scale-iconHeight/2*scale, icon.quads, scale, c)
}
