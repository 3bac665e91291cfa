"""What training and the runtime must agree on: a model's header and its inputs."""
