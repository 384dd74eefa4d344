// Level geometry at low quality, which is lit at load.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec2 texCoord;

uniform mat4 viewProjection;

out vec3 vertexColor;
out vec2 patternCoord;

void main() {
	gl_Position = viewProjection * vec4(position, 1.0);
	vertexColor = color;
	patternCoord = texCoord;
}
