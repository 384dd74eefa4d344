package settings

// Monitor is a connected display, which Video.Monitor can select.
type Monitor struct {
	Name string
	// Modes may be unsorted and contain duplicates.
	Modes []VideoMode
}

// VideoMode is a resolution and a refresh rate in hertz.
type VideoMode struct {
	Size        Size
	RefreshRate int
}
