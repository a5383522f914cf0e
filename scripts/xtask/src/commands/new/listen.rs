//! `new.sh --listen`

use super::{has_interactor, say_next_step, start};
use crate::commands::Status;
use crate::desktop::companion::{self, Sent};
use crate::problem::samples::{self, Origin};
use crate::problem::{Problem, ProblemId, Settings};
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::{anyhow, Context, Result};
use std::io::stdout;
use std::net::{Ipv4Addr, TcpListener};

/// Two of the ports that the extension sends to.
const PORT: u16 = 10043;
const OTHER_PORT: u16 = 10045;

pub fn serve(workspace: &Workspace, port: Option<u16>) -> Result<Status> {
    let port = port.unwrap_or(PORT);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let other = if port == OTHER_PORT { PORT } else { OTHER_PORT };
        let new = workspace.script("new");
        anyhow!("cannot listen on port {port}: {error}\nTry another that the extension sends to: {new} --listen --port {other}")
    })?;
    let address = listener.local_addr()?;
    println!(
        "listening on {address}; click Competitive Companion on a problem's page. Ctrl-C stops"
    );
    companion::serve(&listener, |sent| save(workspace, sent));
    Ok(Status::Passed)
}

fn save(workspace: &Workspace, sent: &Sent) -> Result<()> {
    let report = Report::new(workspace, &stdout());
    let id = ProblemId::in_address(&sent.url).with_context(|| {
        format!(
            "{} is not a Baekjoon problem (https://www.acmicpc.net/problem/NUMBER)",
            sent.url
        )
    })?;
    let given = Settings {
        title: sent.name.clone(),
        time_limit_ms: sent.time_limit.get(),
        memory_limit_mb: sent.memory_limit.get(),
        interactive: sent.interactive,
        ..Settings::default()
    };
    print!("{}", report.title(&id, &given.title));
    start(workspace, &id, &given)?;
    let own = Problem::load(workspace, &id).map_or(given.clone(), |problem| problem.settings);
    if own.time_limit_ms != given.time_limit_ms || own.memory_limit_mb != given.memory_limit_mb {
        println!(
            "{id}/Cargo.toml differs from the page, which gives: time-limit-ms = {}, memory-limit-mb = {}",
            given.time_limit_ms, given.memory_limit_mb
        );
    }

    if given.interactive || own.interactive || has_interactor(workspace, &id) {
        let new = workspace.script("new");
        println!("the problem is interactive. Its examples are dialogues, so they are not saved as samples");
        println!(
            "to judge it, write an interactor: {new} {} --interactor",
            id.short()
        );
        return Ok(());
    }
    for example in &sent.tests {
        let added = samples::add(
            &samples::folder(workspace, &id),
            Origin::Example,
            &example.input,
            Some(&example.output),
        )?;
        print!("{}", report.added(&added));
    }
    say_next_step(workspace, &id);
    Ok(())
}
