"""Set plays: every play mode other than play_on."""
