"""An anthology as a book: `contents` is what it holds, and `html` and `text` set it."""
