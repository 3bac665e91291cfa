"""Training on gensim, Lasagne and Theano. Only `settings` and `examples` import without them."""
