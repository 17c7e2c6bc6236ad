//! One description of an input format: its generator, its validator and what the shrinker knows.
