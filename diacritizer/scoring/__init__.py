"""Error rates, HTK's correction rate, significance and the kinds of error."""
