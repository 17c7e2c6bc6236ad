//! Finds the cases whose results can no longer change a score.

use super::unmet;
use crate::model::{Group, Member};
use std::collections::HashSet;

pub struct SkipTracker<'a> {
    root: &'a Group,
    /// Without a rule that leaves cases out, a failure changes nothing.
    can_skip: bool,
    failed: HashSet<&'a str>,
    moot: HashSet<&'a str>,
}

impl<'a> SkipTracker<'a> {
    pub fn new(root: &'a Group) -> Self {
        let skips = |group: &&Group| group.stops_on_reject || !group.requires.is_empty();
        let can_skip = root.walk().iter().any(skips);
        Self { root, can_skip, failed: HashSet::new(), moot: HashSet::new() }
    }

    pub fn can_skip(&self, case: &str) -> bool {
        self.moot.contains(case)
    }

    pub fn note_failure(&mut self, case: &'a str) {
        if !self.can_skip {
            return;
        }
        self.failed.insert(case);
        let mut needed = HashSet::new();
        self.visit(self.root, &self.root.walk(), &mut needed);
        let cases = self.root.cases().into_iter().map(|(name, _)| name);
        self.moot = cases.filter(|name| !needed.contains(name)).collect();
    }

    /// Adds the cases that `group` still needs. Returns whether it is sure to be rejected.
    fn visit(&self, group: &'a Group, all: &[&Group], needed: &mut HashSet<&'a str>) -> bool {
        if unmet(group, all, &|name| self.failed.contains(name)).is_some() {
            return true;
        }
        let mut has_rejection = false;
        for member in &group.members {
            has_rejection |= match member {
                Member::Group(inner) => self.visit(inner, all, needed) && !inner.is_ignored,
                Member::Case(name, _) => {
                    needed.insert(name);
                    self.failed.contains(name.as_str())
                }
            };
            if has_rejection && group.stops_on_reject {
                break;
            }
        }
        let may_excuse =
            group.grader.is_some() || group.passing.always || group.passing.if_any_passes;
        has_rejection && !may_excuse
    }
}
