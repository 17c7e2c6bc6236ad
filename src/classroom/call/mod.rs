//! The step `call`, which calls one function of a student's program and compares what it returns.
//!
//! Python evaluates the call. For C, C++ and Java it is written into a *driver*, which is compiled
//! with the student's source. Either way, the value comes back as JSON in a file.

pub mod driver;
mod lists;

use crate::compare::Rules;
use serde_json::Value;

/// In the working folder. The drivers name it too.
pub const RESULT_FILE: &str = ".judge-returned";
/// The relative error that arithmetic in another order may leave in a real number.
const ROUNDING: f64 = 1e-9;

pub struct Call {
    pub expression: String,
    /// `None` only while the checks are being read.
    pub returns: Option<Value>,
    /// The absolute error that is allowed in each number.
    pub within: Option<f64>,
}

impl Call {
    /// The name before the first bracket, if that is all that comes before it.
    pub fn function_name(&self) -> Option<&str> {
        let name = self.expression.split_once('(')?.0.trim();
        let is_name = name.chars().all(|next| next.is_alphanumeric() || next == '_');
        (is_name && !name.is_empty()).then_some(name)
    }

    /// `rules` give the tolerance and the letter case, where the call itself does not.
    pub fn accepts(&self, actual: &Value, rules: &Rules) -> bool {
        self.returns.as_ref().is_some_and(|expected| self.are_equal(expected, actual, rules))
    }

    fn are_equal(&self, expected: &Value, actual: &Value, rules: &Rules) -> bool {
        use Value::{Array, Bool, Number, Object, String};
        let are_equal = |expected, actual| self.are_equal(expected, actual, rules);
        match (expected, actual) {
            (Array(expected), Array(actual)) => {
                expected.len() == actual.len()
                    && expected.iter().zip(actual).all(|(left, right)| are_equal(left, right))
            }
            (Object(expected), Object(actual)) => {
                let has = |(key, left)| {
                    actual
                        .get::<std::string::String>(key)
                        .is_some_and(|right| are_equal(left, right))
                };
                expected.len() == actual.len() && expected.iter().all(has)
            }
            (String(expected), String(actual)) if rules.ignore_case => {
                expected.to_lowercase() == actual.to_lowercase()
            }
            // C has long used 1 and 0 for these.
            (Bool(expected), Number(actual)) => actual.as_u64() == Some(u64::from(*expected)),
            (Number(expected), Number(actual)) => {
                let left = expected.as_f64().unwrap_or(f64::NAN);
                let error = (left - actual.as_f64().unwrap_or(f64::NAN)).abs();
                let are_whole = !expected.is_f64() && !actual.is_f64();
                match (self.within, rules.tolerance) {
                    (Some(within), _) if within > 0.0 => error <= within,
                    _ if are_whole => expected == actual,
                    (None, Some(allowed)) => {
                        error <= allowed.absolute.max(allowed.relative * left.abs())
                    }
                    _ => error <= ROUNDING * left.abs(),
                }
            }
            _ => expected == actual,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Settings;
    use serde_json::json;

    fn accepts(expected: Value, within: Option<f64>, actual: Value) -> bool {
        let call = Call { expression: String::new(), returns: Some(expected), within };
        call.accepts(&actual, &Rules::of(&Settings::default()))
    }

    #[test]
    fn values_are_compared_by_what_they_mean() {
        assert!(accepts(json!(3), None, json!(3.0)));
        assert!(accepts(json!([0.3, {"a": true}]), None, json!([0.1 + 0.2, {"a": 1}])));
        assert!(accepts(json!(2.5), Some(0.1), json!(2.45)));
        assert!(!accepts(json!(3), None, json!("3")));
        assert!(!accepts(json!(3), None, json!(3.001)));
        assert!(!accepts(json!([1]), None, json!([1, 2])));
        assert!(!accepts(json!(true), None, json!(2)));
        assert!(!accepts(json!(u64::MAX), None, json!(u64::MAX - 1)));
        assert!(!accepts(json!(null), None, json!(0)));
    }
}
