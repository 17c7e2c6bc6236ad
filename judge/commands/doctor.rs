//! `judge doctor`.

use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::internal::build::Builder;
use judge::internal::engine::{SelfCheck, in_order, self_checks};
use judge::internal::error::Result;
use judge::internal::exec::Backend;
use judge::internal::host::Host;
use judge::internal::language::Language;
use judge::internal::report::{self, Line, Tone, failure, memory};
use judge::{ErrorKind, Protection, SandboxMode};
use serde::Serialize;
use std::ops::ControlFlow;

#[derive(clap::Args)]
pub struct Arguments {
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Finding {
    language: String,
    state: State,
    /// The tool's path, or what is wrong.
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// It has no `hello` program to try.
    Found,
    Missing,
    Broken,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let console = &app.console;
        let languages = host.languages.all();
        let is_text = self.format == TextOrJson::Text;
        if is_text {
            console.print(describe_machine(host)?);
        }
        let builder = Builder { host, secrets: host.secrets([]), cancel: &app.cancel };
        let checks = self_checks(&builder)?;
        if is_text {
            console.print(checks.iter().map(draw_check).chain([Line::default()]));
        }
        let mut findings = Vec::new();
        console.begin_progress(languages.len());
        in_order(
            languages.len(),
            host.config.job_count(),
            &app.cancel,
            |index, _| examine(&builder, &languages[index]),
            |_, finding| {
                console.advance();
                if is_text && finding.state != State::Missing {
                    console.print(draw(&finding));
                }
                findings.push(finding);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        console.end_progress();
        if is_text {
            console.print(draw_missing(&findings));
        } else {
            let capabilities = host.executor.capabilities()?;
            console.write(&report::json::document(&serde_json::json!({
                "backend": capabilities.backend,
                "isolation": capabilities.protections,
                "warnings": capabilities.caveats,
                "checks": checks,
                "languages": findings,
            })));
        }
        let is_sound = checks.iter().all(|check| check.passed)
            && findings.iter().all(|finding| finding.state != State::Broken);
        Ok(if is_sound { Status::Passed } else { Status::Unjudged })
    }
}

fn draw_check(check: &SelfCheck) -> Line {
    let (tone, label) = if check.passed { (Tone::Good, "ok") } else { (Tone::Bad, "wrong") };
    Line::new(Tone::Strong, check.name)
        .padded(12)
        .with(tone, format!("{label:<8}"))
        .with(Tone::Plain, &check.detail)
}

fn examine(builder: &Builder, language: &Language) -> Result<Finding> {
    let (state, detail) = match builder.host.toolchain(language) {
        Err(error) => (State::Missing, error.to_string()),
        Ok(toolchain) => match builder.check_toolchain(language, false) {
            Ok(()) => (
                if language.hello.is_empty() { State::Found } else { State::Ok },
                toolchain.program.display().to_string(),
            ),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => (State::Broken, error.to_string()),
        },
    };
    Ok(Finding { language: language.id.clone(), state, detail })
}

fn draw(finding: &Finding) -> Vec<Line> {
    let (tone, label) = match finding.state {
        State::Ok => (Tone::Good, "ok"),
        State::Found => (Tone::Good, "found"),
        State::Missing => (Tone::Caution, "missing"),
        State::Broken => (Tone::Bad, "broken"),
    };
    let (first, rest) = finding.detail.split_once('\n').unwrap_or((&finding.detail, ""));
    let line = Line::new(Tone::Strong, &finding.language)
        .padded(12)
        .with(tone, format!("{label:<8}"))
        .with(Tone::Plain, first);
    std::iter::once(line).chain(failure::message(rest, Tone::Plain, 12)).collect()
}

/// One line for them all, since most people use only a few of the languages.
fn draw_missing(findings: &[Finding]) -> Vec<Line> {
    let missing = findings.iter().filter(|finding| finding.state == State::Missing);
    let names: Vec<&str> = missing.map(|finding| finding.language.as_str()).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let advice = "testing a source in one of these says what to install";
    vec![
        Line::new(Tone::Caution, "missing").padded(12).with(Tone::Plain, names.join(", ")),
        Line::default().padded(12).with(Tone::Faint, advice),
    ]
}

fn describe_machine(host: &Host) -> Result<Vec<Line>> {
    let capabilities = host.executor.capabilities()?;
    let config = &host.config;
    let row = |label: &str| Line::new(Tone::Strong, label).padded(12);
    let enforced: Vec<&str> = capabilities.protections.into_iter().map(Protection::name).collect();
    let mut backend = row("back end").with(Tone::Plain, capabilities.backend.name());
    if capabilities.backend != Backend::Linux {
        backend = backend.with(Tone::Caution, " (a preview)");
    }
    let mut lines = vec![backend];
    lines.extend(capabilities.caveats.iter().map(|caveat| row("").with(Tone::Caution, caveat)));
    lines.push(if enforced.is_empty() {
        row("isolation").with(Tone::Caution, "none")
    } else {
        row("isolation")
            .with(Tone::Good, enforced.join(", "))
            .with(Tone::Plain, format!(" (by {})", capabilities.mechanisms.join(", ")))
    });
    if let Some(shortfall) = capabilities.shortfall
        && config.sandbox != SandboxMode::Off
    {
        lines.push(row("").with(Tone::Caution, shortfall));
    }
    for warning in host.executor.ulimit_warnings(&config.settings.limits()) {
        lines.push(row("ulimit").with(Tone::Caution, warning));
    }
    let size = format!(
        "{} ({} of {} MiB)",
        host.cache.root().display(),
        memory(host.cache.size() >> 10),
        config.cache_limit
    );
    lines.push(row("cache").with(Tone::Plain, size));
    lines.extend(
        config
            .layers
            .iter()
            .map(|layer| row("settings").with(Tone::Plain, layer.file.display().to_string())),
    );
    if config.layers.is_empty() {
        lines.push(row("settings").with(
            Tone::Plain,
            format!("none; yours go in {}", config.settings_folder.join("judge.toml").display()),
        ));
    }
    lines.push(Line::default());
    Ok(lines)
}
