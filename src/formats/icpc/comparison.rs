//! The flags of the default output validator.

use crate::model::Comparison;

/// The comparison, and the flags that mean nothing to it. Older tools let a later tolerance
/// replace an earlier one; `is_strict` refuses that.
pub fn parse(flags: &[String], is_strict: bool) -> Result<(Comparison, Vec<&str>), String> {
    let mut comparison = Comparison::default();
    let mut unknown = Vec::new();
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let absolute = &mut comparison.absolute_tolerance;
        let relative = &mut comparison.relative_tolerance;
        let mut tolerances = Vec::new();
        match flag {
            "case_sensitive" => comparison.is_case_sensitive = true,
            "space_change_sensitive" => comparison.is_space_sensitive = true,
            "float_absolute_tolerance" => tolerances.push(absolute),
            "float_relative_tolerance" => tolerances.push(relative),
            "float_tolerance" => tolerances.extend([absolute, relative]),
            other => unknown.push(other),
        }
        if tolerances.is_empty() {
            continue;
        }
        let error = flags.next().and_then(|text| text.parse::<f64>().ok());
        let error = error.filter(|error| error.is_finite() && *error >= 0.0);
        let error =
            error.ok_or_else(|| format!("{flag} must be followed by a number, 0 or more"))?;
        for tolerance in tolerances {
            if tolerance.replace(error).is_some() && is_strict {
                return Err(format!("{flag} repeats a tolerance that is already set"));
            }
        }
    }
    Ok((comparison, unknown))
}
