"""Pictures of poems, as PNG bytes. Drawing takes a moment, so call these in a thread."""
