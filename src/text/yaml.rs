//! YAML files, within limits.
