//! `judge completions` and `judge man`, both made from the command line's own definition.

use crate::app::{App, Status};
use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use judge::internal::error::{Context, Result};
use judge::internal::formats::BUNDLES;
use std::io::{self, Write};

const CLOSING_SECTIONS: &str = include_str!("manual.roff");

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will load it
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, app: &App) -> Result<Status> {
        // Offered as values here only: the real arguments take paths too.
        let offer_problems = |command: Command| {
            let names = PossibleValuesParser::new(BUNDLES.iter().map(|bundle| bundle.name));
            command.mut_args(|argument| {
                if argument.get_id() == "name" {
                    argument.value_parser(names.clone())
                } else {
                    argument
                }
            })
        };
        let mut root = crate::Cli::command();
        root.build();
        root = root.mut_subcommand("show", offer_problems).mut_subcommand("new", offer_problems);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "judge", &mut script);
        app.console.write(&String::from_utf8_lossy(&script));
        Ok(Status::Passed)
    }
}

/// One page, with a section for each command.
pub fn page(app: &App) -> Result<Status> {
    let mut root = crate::Cli::command().disable_help_subcommand(true);
    root.build();
    let write = |page: &mut Vec<u8>| {
        let man = Man::new(root.clone());
        man.render_title(page)?;
        man.render_name_section(page)?;
        man.render_synopsis_section(page)?;
        man.render_description_section(page)?;
        man.render_options_section(page)?;
        writeln!(page, ".SH COMMANDS")?;
        write_commands(&root, page)?;
        page.write_all(CLOSING_SECTIONS.as_bytes())
    };
    let mut page = Vec::new();
    write(&mut page).doing("make the manual")?;
    app.console.write(&String::from_utf8_lossy(&page));
    Ok(Status::Passed)
}

fn write_commands(parent: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let without_shared = command.clone().mut_args(|argument| {
            let is_hidden =
                argument.is_hide_set() || argument.is_global_set() || argument.get_id() == "help";
            argument.hide(is_hidden)
        });
        let man = Man::new(without_shared);
        let mut text = Vec::new();
        man.render_synopsis_section(&mut text)?;
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        writeln!(page, ".SS \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
        // What would be the sections of its own page are paragraphs here.
        for line in String::from_utf8_lossy(&text).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        write_commands(command, page)?;
    }
    Ok(())
}
