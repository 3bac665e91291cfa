"""Khorsheed's system: one discrete HMM for each diacritic, joined by a bigram network."""
