//! `judge doctor`.

use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::internal::build::Builder;
use judge::internal::engine::in_order;
use judge::internal::error::Result;
use judge::internal::host::Host;
use judge::internal::language::Language;
use judge::internal::report::{self, Line, Tone, failure, memory};
use judge::{ErrorKind, SandboxMode};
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
    /// `ok`, `found` (it has no `hello` program to try), `missing` or `broken`.
    state: &'static str,
    /// The tool's path, or what is wrong.
    detail: String,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let (host, console) = (app.host()?, &app.console);
        let (languages, is_text) = (host.languages.all(), self.format == TextOrJson::Text);
        if is_text {
            console.print(surroundings(host)?);
        }
        let builder = Builder { host, secrets: host.secrets([]), cancel: &app.cancel };
        let mut findings = Vec::new();
        console.begin_progress(languages.len());
        in_order(
            languages.len(),
            host.config.job_count(),
            &app.cancel,
            |index, _| examine(&builder, &languages[index]),
            |_, finding| {
                console.advance();
                if is_text {
                    console.print(draw(&finding));
                }
                findings.push(finding);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        console.end_progress();
        if !is_text {
            console.write(&report::json::document(
                &serde_json::json!({ "isolation": host.protections()?, "languages": findings }),
            ));
        }
        Ok(if findings.iter().any(|finding| finding.state == "broken") {
            Status::Unjudged
        } else {
            Status::Passed
        })
    }
}

fn examine(builder: &Builder, language: &Language) -> Result<Finding> {
    let (state, detail) = match builder.host.toolchain(language) {
        Err(error) => ("missing", error.to_string()),
        Ok(toolchain) => match builder.say_hello(language, false) {
            Ok(()) => (
                if language.hello.is_empty() { "found" } else { "ok" },
                toolchain.program.display().to_string(),
            ),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => ("broken", error.to_string()),
        },
    };
    Ok(Finding { language: language.id.clone(), state, detail })
}

fn draw(finding: &Finding) -> Vec<Line> {
    let tone = match finding.state {
        "missing" => Tone::Caution,
        "broken" => Tone::Bad,
        _ => Tone::Good,
    };
    let (first, rest) = finding.detail.split_once('\n').unwrap_or((&finding.detail, ""));
    let line = Line::new(Tone::Strong, &finding.language)
        .padded(12)
        .with(tone, format!("{:<8}", finding.state))
        .with(Tone::Plain, first);
    std::iter::once(line).chain(failure::message(rest, Tone::Plain, 12)).collect()
}

fn surroundings(host: &Host) -> Result<Vec<Line>> {
    let (features, config) = (host.launchers.features()?, &host.config);
    let row = |label: &str| Line::new(Tone::Strong, label).padded(12);
    let enforced: Vec<&str> =
        features.protections().into_iter().map(|protection| protection.name()).collect();
    let means = [
        features.landlock.map(|abi| format!("Landlock {}", abi.0)),
        features.seccomp.then(|| "seccomp".into()),
        features.namespaces.then(|| "namespaces".into()),
    ];
    let means = means.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let mut lines = vec![match enforced.is_empty() {
        true => row("isolation").with(Tone::Caution, "none"),
        false => row("isolation")
            .with(Tone::Good, enforced.join(", "))
            .with(Tone::Plain, format!(" (by {means})")),
    }];
    let shortfall = features.shortfall().filter(|_| config.sandbox != SandboxMode::Off);
    lines.extend(shortfall.map(|text| row("").with(Tone::Caution, text)));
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
