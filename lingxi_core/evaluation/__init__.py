"""`lingxi eval`: the papers' evaluations, and those that the card's defaults rest on."""
