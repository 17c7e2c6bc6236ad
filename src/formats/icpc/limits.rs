//! Limits, from problem.yaml and from DOMjudge's own files.

use super::{DOMJUDGE_MARKER, Package};
use crate::error::{Error, Result};
use crate::model::Timing;
use crate::text::read_text;
use std::collections::HashMap;
use std::path::Path;

const KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution \
    memory output code compilation_time compilation_memory validation_time validation_memory \
    validation_output validation_passes";
const USUAL_MEMORY_MIB: u64 = 2048;
const MAX_PASSES: f64 = 1000.0;

impl Package<'_> {
    pub(super) fn read_limits(&mut self) -> Result<()> {
        let limits = self.config.inner("limits")?;
        let margins = limits.inner("time_multipliers")?;
        self.problem.warnings.extend(limits.unknown(KEYS));
        self.problem.warnings.extend(margins.unknown("ac_to_time_limit time_limit_to_tle"));
        let margin = |new: &str, old: &str, usual: f64| -> Result<f64> {
            Ok(margins.positive(new)?.or(limits.positive(old)?).unwrap_or(usual))
        };
        let (accepted, slow) = if self.is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        self.problem.timing = Some(Timing {
            accepted_margin: margin("ac_to_time_limit", "time_multiplier", accepted)?.min(1000.0),
            slow_margin: margin("time_limit_to_tle", "time_safety_margin", slow)?.clamp(1.0, 100.0),
            resolution: limits.positive("time_resolution")?.unwrap_or(1.0),
        });
        let whole = |key| Ok::<_, Error>(limits.positive(key)?.map(|size| size.ceil() as u64));
        for (key, given) in [("compilation_time", 60), ("compilation_memory", 2048)] {
            if whole(key)?.is_some_and(|asked| asked != given) {
                self.warn_of_config(format!("{key} is not honoured; it is always {given} here"));
            }
        }
        let passes = limits.positive("validation_passes")?.unwrap_or(2.0);
        if passes > MAX_PASSES {
            return Err(limits.refuse("validation_passes", &format!("at most {MAX_PASSES}")));
        }
        let time_limit = self.stored_time_limit(limits.positive("time_limit")?)?;
        let passes = if self.is("multi-pass") { Some(passes as u32) } else { None };
        self.problem.build_config.code_limit = whole("code")?;
        let settings = &mut self.problem.settings;
        settings.time_limit = time_limit;
        settings.passes = passes;
        settings.memory_limit = whole("memory")?.or(Some(USUAL_MEMORY_MIB));
        settings.output_limit = whole("output")?;
        settings.jury_time_limit = limits.positive("validation_time")?.or(settings.jury_time_limit);
        settings.jury_memory_limit = whole("validation_memory")?;
        settings.validate().map_err(|cause| Error::at(&self.problem.root, cause))
    }

    /// problem.yaml's, else domjudge-problem.ini's, else .timelimit's.
    fn stored_time_limit(&mut self, declared: Option<f64>) -> Result<Option<f64>> {
        let ini_path = self.path(DOMJUDGE_MARKER);
        let bare_path = self.path(".timelimit");
        let text = |path: &Path| if path.exists() { read_text(path).map(Some) } else { Ok(None) };
        let ini = text(&ini_path)?.unwrap_or_default();
        let bare = text(&bare_path)?;
        let pairs = ini.lines().filter_map(|line| line.split(';').next()?.split_once('='));
        let ini: HashMap<&str, &str> = pairs
            .map(|(key, value)| (key.trim(), value.trim().trim_matches(['"', '\''])))
            .collect();
        for key in ["special_compare", "special_run"] {
            if let Some(name) = ini.get(key).filter(|name| !name.is_empty()) {
                self.warn(
                    &ini_path,
                    format!("{key} names {name}, a program on a DOMjudge server, which is not run"),
                );
            }
        }
        let title = &mut self.problem.about.title;
        *title = title.take().or_else(|| ini.get("name").map(|name| name.to_string()));
        let mut chosen = declared;
        for (path, text) in
            [(&ini_path, ini.get("timelimit").copied()), (&bare_path, bare.as_deref())]
        {
            let Some(text) = text.map(str::trim) else { continue };
            let unclear = |_| Error::at(path, format!("the time limit {text:.40} is not a number"));
            let seconds: f64 = text.parse().map_err(unclear)?;
            let used = *chosen.get_or_insert(seconds);
            if used != seconds {
                self.warn(path, format!("its time limit of {seconds} s gives way to {used} s"));
            }
        }
        Ok(chosen)
    }
}
