//! Runs a solution against an interactor, so that the result does not depend on which is quicker.
//!
//! | event | what follows |
//! | --- | --- |
//! | the interactor accepts | the solution gets the end of its input, and must still end cleanly |
//! | the interactor rejects | the solution is killed: nothing that it does now matters |
//! | the interactor passes a limit | the solution is not told. If it is flooding the interactor, it passes a limit too |
//! | the solution ends cleanly | the interactor gets the end of its input |
//! | the solution fails | the interactor is not told. It may reject what was said, or else waits and is killed |
//! | each waits for the other | both are killed |

mod channel;

use super::protocol::{emptied, DialogueReply};
use super::supervised::{Site, Streams, Supervised};
use super::system::{wait_for_child, Exit};
use super::usage::Activity;
use super::{Close, Dialogue, Ending, Measured, Speaker, Spec};
use anyhow::Result;
use channel::{Channel, Recorder};

/// The two are not looked at in the same instant, so a lively dialogue can seem stuck for a tick.
const TICKS_TO_BE_STUCK: u32 = 30;

struct Party {
    program: Supervised,
    /// `None` while it runs.
    measured: Option<Measured>,
}

impl Party {
    fn start(site: &Site, spec: &Spec, streams: Streams) -> Result<Self> {
        Ok(Self {
            program: Supervised::start(spec, streams, site)?,
            measured: None,
        })
    }

    fn end(&mut self, exit: Exit) -> Ending {
        self.measured.insert(self.program.finish(exit)).ending
    }

    /// Whether it has ended or is waiting for the other, which is not held against it.
    fn is_still(&mut self) -> bool {
        self.measured.is_some()
            || self.program.look(Activity::WaitingOnStream) == Activity::WaitingOnStream
    }

    fn kill(&self) {
        if self.measured.is_none() {
            self.program.kill();
        }
    }
}

struct Table {
    solution: Party,
    interactor: Party,
    to_solution: Channel,
    to_interactor: Channel,
    still_ticks: u32,
    close: Close,
}

pub(super) fn hold(site: &Site, dialogue: &Dialogue) -> Result<DialogueReply> {
    let recorder = Recorder::default();
    let mut table = Table::lay(
        site,
        dialogue,
        Some(&recorder).filter(|_| dialogue.is_recorded),
    )?;
    let (solution, interactor) = loop {
        match wait_for_child()? {
            Some(exit) => table.on_exit(exit)?,
            None if site.is_abandoned() => table.kill_both(),
            None => table.on_tick(),
        }
        if let Some(both) = table.solution.measured.zip(table.interactor.measured) {
            break both;
        }
    };
    table.to_solution.finish();
    table.to_interactor.finish();
    Ok(DialogueReply {
        close: table.close,
        solution,
        interactor,
        transcript: recorder.transcript(),
    })
}

impl Table {
    fn lay(site: &Site, dialogue: &Dialogue, recorder: Option<&Recorder>) -> Result<Self> {
        let to_solution = Channel::open(Speaker::Interactor, recorder)?;
        let to_interactor = Channel::open(Speaker::Solution, recorder)?;
        let interactors_streams = Streams {
            stdin: to_interactor.for_listener()?,
            stdout: to_solution.for_speaker()?,
            stderr: emptied(&site.capture.interactor_stderr)?,
        };
        let solutions_streams = Streams {
            stdin: to_solution.for_listener()?,
            stdout: to_interactor.for_speaker()?,
            stderr: emptied(&site.capture.stderr)?,
        };
        let interactor = Party::start(site, &dialogue.interactor, interactors_streams)?;
        let solution = Party::start(site, &dialogue.solution, solutions_streams)
            .inspect_err(|_| interactor.kill())?;
        Ok(Self {
            solution,
            interactor,
            to_solution,
            to_interactor,
            still_ticks: 0,
            close: Close::Decided,
        })
    }

    fn on_exit(&mut self, exit: Exit) -> Result<()> {
        self.still_ticks = 0;
        if exit.id == self.solution.program.id {
            self.to_solution.discard_the_rest()?;
            if self.solution.end(exit) == Ending::Exited(0) {
                self.to_interactor.close();
            }
        } else if exit.id == self.interactor.program.id {
            self.to_interactor.discard_the_rest()?;
            match self.interactor.end(exit) {
                Ending::Exited(0) => self.to_solution.close(),
                Ending::OverTime | Ending::OverMemory => {}
                _ => self.solution.kill(),
            }
        }
        Ok(())
    }

    fn on_tick(&mut self) {
        let solution_is_still = self.solution.is_still();
        let interactor_is_still = self.interactor.is_still();
        if solution_is_still && interactor_is_still {
            self.still_ticks += 1;
        } else {
            self.still_ticks = 0;
        }
        if self.still_ticks == TICKS_TO_BE_STUCK && self.close == Close::Decided {
            let has_failed = |measured: Measured| measured.ending != Ending::Exited(0);
            self.close = if self.solution.measured.is_some_and(has_failed) {
                Close::Undecided
            } else if self.to_solution.has_unread_bytes() {
                Close::Unread
            } else {
                Close::Deadlock
            };
            self.kill_both();
        }
    }

    fn kill_both(&self) {
        self.solution.kill();
        self.interactor.kill();
    }
}
