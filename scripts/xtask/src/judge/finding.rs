//! What judging can find.

use crate::compile::Program;
use crate::process::{Ending, Outcome};
use crate::workspace::Location;
use xtask_text::{Difference, Lead};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    AC,
    PE,
    WA,
    TLE,
    MLE,
    OLE,
    RE,
    CE,
}

pub enum Finding {
    Accepted,
    /// The run was clean, but there is no answer to judge it by.
    Unanswered,
    Crash(Crash),
    /// All else was right.
    WroteToStderr,
    WrongWhitespace(Vec<Difference>),
    WrongTokens(Vec<Difference>, Option<Lead>),
    /// By a checker or an interactor.
    Rejected {
        by: Location,
        said: String,
    },
    /// The solution and the interactor each waited for the other.
    Deadlock,
    /// The solution went on asking without reading, until neither side could write.
    RepliesUnread,
    /// It says nothing about the solution.
    HelperFailed(HelperFailure),
}

impl Finding {
    /// `None` if the solution could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(match self {
            Self::Accepted => Verdict::AC,
            Self::Unanswered | Self::HelperFailed(_) => return None,
            Self::Crash(crash) => crash.verdict(),
            Self::WroteToStderr => Verdict::RE,
            Self::WrongWhitespace(_) => Verdict::PE,
            Self::WrongTokens(..) | Self::Rejected { .. } => Verdict::WA,
            Self::Deadlock | Self::RepliesUnread => Verdict::TLE,
        })
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    pub fn is_failure(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict != Verdict::AC)
    }

    pub fn is_over_a_limit(&self) -> bool {
        matches!(self, Self::Crash(crash) if crash.is_over_a_limit())
    }
}

/// What went wrong with a run, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crash {
    OverTime,
    Asleep,
    OverMemory,
    /// The stack alone reached the memory limit.
    StackOverMemory,
    AllocationFailed,
    OverOutput {
        limit: u64,
    },
    OverFileSize,
    /// A stack that is smaller than the memory limit, such as a thread's.
    StackOverflow,
    Panic,
    Signal(i32),
    Status(i32),
}

impl Crash {
    pub fn of(outcome: &Outcome, output_limit: u64) -> Option<Self> {
        let said = |words: &str| outcome.stderr.contains(words);
        let stack_overflowed = || said("overflowed its stack");
        Some(match outcome.measured.ending {
            Ending::OverMemory if stack_overflowed() => Self::StackOverMemory,
            Ending::OverMemory => Self::OverMemory,
            _ if outcome.stdout.len() as u64 > output_limit => Self::OverOutput {
                limit: output_limit,
            },
            Ending::OverFileSize => Self::OverFileSize,
            Ending::OverTime => Self::OverTime,
            Ending::Asleep => Self::Asleep,
            Ending::Exited(0) => return None,
            Ending::Exited(PANIC_STATUS) if said("panicked at") => Self::Panic,
            Ending::Exited(status) => Self::Status(status),
            Ending::Signalled(_) if said("memory allocation of") => Self::AllocationFailed,
            Ending::Signalled(_) if stack_overflowed() => Self::StackOverflow,
            Ending::Signalled(signal) => Self::Signal(signal),
        })
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::OverTime | Self::Asleep => Verdict::TLE,
            Self::OverMemory | Self::StackOverMemory | Self::AllocationFailed => Verdict::MLE,
            Self::OverOutput { .. } => Verdict::OLE,
            Self::OverFileSize
            | Self::StackOverflow
            | Self::Panic
            | Self::Signal(_)
            | Self::Status(_) => Verdict::RE,
        }
    }

    pub fn is_over_a_limit(self) -> bool {
        matches!(self.verdict(), Verdict::TLE | Verdict::MLE)
    }
}

const PANIC_STATUS: i32 = 101;

/// A checker, an interactor, a generator or a naive solution did not do its job.
pub struct HelperFailure {
    pub helper: Location,
    pub fault: HelperFault,
    pub said: String,
    /// A generator's, which repeat the failure.
    pub arguments: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HelperFault {
    Crash(Crash),
    BadInput,
    RejectsTheAnswer,
}

impl HelperFailure {
    /// Whether it ran out of time or memory.
    pub fn is_over_a_limit(&self) -> bool {
        matches!(self.fault, HelperFault::Crash(crash) if crash.is_over_a_limit())
    }

    pub fn new(helper: &Program, fault: HelperFault, said: &str) -> Self {
        Self {
            helper: helper.bundled.origin.clone(),
            fault,
            said: helper.bundled.lines.translate(said),
            arguments: None,
        }
    }
}
