//! What earlier verifications of a problem found, kept by the contents of all that decided it.
//!
//! Only `verify` reads this. It holds no failure that the author did not declare, so a fault is
//! always shown from a run of its own.

use crate::build::files_under;
use crate::cache::{Key, Stamp, sha256};
use crate::engine::Session;
use crate::error::{Context, Result};
use crate::evaluate::{CaseFile, Evaluator};
use crate::model::{
    Case, CaseOptions, CaseResult, CheckerScore, Data, Limits, Settings, TimeSource, Verdict,
};
use crate::os::RealPath;
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// A run that used more than this part of a limit might pass it another time.
const SAFE_TIME_SHARE: f64 = 0.5;
const SAFE_MEMORY_SHARE: f64 = 0.8;

/// By the digest of what each depends on.
type Facts = HashMap<String, Fact>;

#[derive(Clone, Serialize, Deserialize)]
enum Fact {
    /// A file's hash, which spares reading it while its stamp is the same.
    Hash(String),
    ValidInput,
    Result(StoredResult),
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredResult {
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: Option<String>,
    feedback: Option<String>,
    points: Option<f64>,
    share: Option<f64>,
}

pub struct Memory<'a> {
    session: &'a Session<'a>,
    key: Key,
    earlier: Facts,
    /// Those that this verification has used or found.
    current: Mutex<Facts>,
    has_news: AtomicBool,
    reused_validations: AtomicUsize,
}

impl<'a> Memory<'a> {
    /// If `is_fresh`, it starts empty, but still keeps what is found.
    pub fn open(session: &'a Session<'a>, is_fresh: bool) -> Self {
        let mut key = Key::new("verification");
        key.add(
            std::path::Path::new(".").join(&session.problem.root).real_path().unwrap_or_default(),
        );
        // Another build of the judge may rule differently.
        key.add_stamp(&std::env::current_exe().unwrap_or_default());
        let earlier = if is_fresh { None } else { session.host.cache.note(&key) };
        Self {
            session,
            key,
            earlier: earlier.unwrap_or_default(),
            current: Mutex::default(),
            has_news: AtomicBool::new(false),
            reused_validations: AtomicUsize::new(0),
        }
    }

    /// A verification that did not finish has not seen which earlier facts are outdated.
    pub fn save(self, has_finished: bool) {
        if !self.has_news.into_inner() {
            return;
        }
        let mut facts = if has_finished { Facts::new() } else { self.earlier };
        facts.extend(lock(&self.current).drain());
        self.session.host.cache.write_note(&self.key, &facts);
    }

    pub fn reused_validations(&self) -> usize {
        self.reused_validations.load(Ordering::Relaxed)
    }

    fn recall(&self, key: &Key) -> Option<&Fact> {
        let (name, fact) = self.earlier.get_key_value(&key.finish())?;
        lock(&self.current).insert(name.clone(), fact.clone());
        Some(fact)
    }

    fn keep(&self, key: &Key, fact: Fact) {
        self.has_news.store(true, Ordering::Relaxed);
        lock(&self.current).insert(key.finish(), fact);
    }

    /// The hash of `data` as a program is given it.
    pub fn hash(&self, data: &Data, cleans: bool) -> Result<String> {
        let read = || sha256(CaseFile::open(data, cleans)?.reader()).doing("read a case");
        let Some(path) = data.path() else { return read() };
        let mut key = Key::new("hash");
        key.add(path.file_name().unwrap_or_default()).add_value(&(Stamp::of(path), cleans));
        if let Some(Fact::Hash(hash)) = self.recall(&key) {
            return Ok(hash.clone());
        }
        let hash = read()?;
        self.keep(&key, Fact::Hash(hash.clone()));
        Ok(hash)
    }

    /// Covers all that a validator is given. `input_hash` is from `hash`.
    pub fn input_key(&self, input_hash: &str, options: &CaseOptions) -> Result<Key> {
        let mut key = Key::new("input");
        key.add(input_hash).add_value(options);
        if let Some(folder) = &options.files {
            for (name, data) in files_under(folder)? {
                key.add(name).add(self.hash(&data, false)?);
            }
        }
        Ok(key)
    }

    /// Covers all that a solution and the jury are given. `case` must be generated.
    pub fn case_key(&self, case: &Case, mut input_key: Key) -> Result<Key> {
        let settings = &self.session.settings;
        let cleans = settings.cleans_under(settings.options_of(case));
        input_key
            .add_value(&case.answer.as_ref().map(|answer| self.hash(answer, cleans)).transpose()?);
        if !self.session.problem.build_config.answered_cases.is_empty() {
            input_key.add(&case.name);
        }
        Ok(input_key)
    }

    /// Covers the rules and the jury, but not the time limit, which `recall_result` weighs itself.
    pub fn rules_key(&self, evaluator: &Evaluator) -> Result<String> {
        let untimed = Settings {
            time_limit: None,
            time_source: TimeSource::Stated,
            case_options: None,
            ..evaluator.settings.clone()
        };
        let mut key = Key::new("rules");
        key.add_value(&untimed).add_value(&self.session.host.protections()?);
        for program in
            evaluator.checker.iter().chain(&evaluator.interactor).chain(&evaluator.more_checkers)
        {
            key.add(&program.identity);
        }
        Ok(key.finish())
    }

    pub fn is_known_valid(&self, key: &Key) -> bool {
        let is_known = self.recall(key).is_some();
        self.reused_validations.fetch_add(usize::from(is_known), Ordering::Relaxed);
        is_known
    }

    pub fn keep_valid(&self, key: &Key) {
        self.keep(key, Fact::ValidInput);
    }

    /// The earlier result, if it is too far from `limits` to come out otherwise. A time-out must have
    /// lasted `slow_margin` times the limit.
    pub fn recall_result(
        &self,
        key: &Key,
        case: &str,
        limits: Limits,
        slow_margin: f64,
    ) -> Option<CaseResult> {
        let Fact::Result(stored) = self.recall(key)? else { return None };
        let limit_ms = limits.cpu.as_secs_f64() * 1000.0;
        let is_clear = match stored.verdict {
            Verdict::TimeLimit => slow_margin > 1.0 && stored.cpu_ms >= limit_ms * slow_margin,
            // It was stopped at the limit, so nothing says how far past that it would go.
            Verdict::MemoryLimit => false,
            _ => {
                stored.cpu_ms <= limit_ms * SAFE_TIME_SHARE
                    && stored.wall_ms <= limits.wall().as_secs_f64() * 1000.0 * SAFE_TIME_SHARE
                    && (stored.memory_kib << 10) as f64 <= limits.memory as f64 * SAFE_MEMORY_SHARE
            }
        };
        is_clear.then(|| CaseResult {
            cpu_ms: stored.cpu_ms,
            wall_ms: stored.wall_ms,
            memory_kib: stored.memory_kib,
            checker_score: stored
                .points
                .map(CheckerScore::Points)
                .or(stored.share.map(CheckerScore::Share)),
            feedback: stored.feedback.as_deref().map(Into::into),
            ..CaseResult::unrun(case, stored.verdict, stored.message.clone())
        })
    }

    pub fn keep_result(&self, key: &Key, result: &CaseResult) {
        let (points, share) = match result.checker_score {
            _ if matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) => return,
            Some(CheckerScore::Unreadable(_)) => return,
            Some(CheckerScore::Points(points)) => (Some(points), None),
            Some(CheckerScore::Share(share)) => (None, Some(share)),
            None => (None, None),
        };
        let stored = StoredResult {
            verdict: result.verdict,
            cpu_ms: result.cpu_ms,
            wall_ms: result.wall_ms,
            memory_kib: result.memory_kib,
            message: result.message.clone(),
            feedback: result.feedback.as_deref().map(String::from),
            points,
            share,
        };
        self.keep(key, Fact::Result(stored));
    }
}
