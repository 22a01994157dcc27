"""From files of poems to a model folder: import, vocabulary, training and export."""
