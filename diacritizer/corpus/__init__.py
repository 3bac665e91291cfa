"""Where text comes from, and how it is cleaned, split and kept apart."""
