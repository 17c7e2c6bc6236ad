//! The keys that judge.toml and problem.toml share.

/// Declares a file's keys: those of `Settings`, then its own. Serde's `flatten` would lose the
/// line numbers in errors, and let misspelt keys through.
macro_rules! with_settings_keys {
    (struct $name:ident { $($(#[$attribute:meta])* $key:ident: $kind:ty,)* }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
            time_limit: Option<f64>,
            memory_limit: Option<u64>,
            output_limit: Option<u64>,
            compare: Option<$crate::model::CompareMode>,
            ignore_case: Option<bool>,
            tolerance: Option<f64>,
            input_file: Option<String>,
            output_file: Option<String>,
            checker: Option<std::path::PathBuf>,
            interactor: Option<std::path::PathBuf>,
            protocol: Option<$crate::model::Protocol>,
            $($(#[$attribute])* $key: $kind,)*
        }

        impl $name {
            /// The settings of the file at `path`, whose own paths start from its folder.
            fn settings(&self, path: &std::path::Path) -> $crate::error::Result<$crate::model::Settings> {
                let program = |name: &std::path::PathBuf| {
                    $crate::model::Program::source(path.with_file_name("").join(name))
                };
                let settings = $crate::model::Settings {
                    time_limit: self.time_limit,
                    memory_limit: self.memory_limit,
                    output_limit: self.output_limit,
                    compare: self.compare,
                    ignore_case: self.ignore_case,
                    tolerance: self.tolerance,
                    input_file: self.input_file.clone(),
                    output_file: self.output_file.clone(),
                    checker: self.checker.as_ref().map(program),
                    interactor: self.interactor.as_ref().map(program),
                    protocol: self.protocol,
                    ..Default::default()
                };
                settings.validate().map_err(|cause| $crate::error::Error::at(path, cause))?;
                Ok(settings)
            }
        }
    };
}

pub(crate) use with_settings_keys;
