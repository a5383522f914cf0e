//! What a problem is called.

use std::cmp::Ordering;
use std::fmt;

const PREFIX: &str = "boj";

/// The name of a solution's crate and folder: `boj1517`, or `boj1517_bit` for a second solution.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ProblemId {
    /// What follows the prefix.
    short: String,
}

impl ProblemId {
    /// `None` unless the folder's name has the prefix, and could name a crate.
    pub fn of_folder(name: &str) -> Option<Self> {
        Self::from_short(name.strip_prefix(PREFIX)?)
    }

    /// As a user types it, with or without the prefix.
    pub fn typed(name: &str) -> Option<Self> {
        Self::from_short(name.strip_prefix(PREFIX).unwrap_or(name))
    }

    pub fn numbered(number: u32) -> Self {
        Self {
            short: number.to_string(),
        }
    }

    /// From a problem's address, such as `https://www.acmicpc.net/problem/1000` or `boj.kr/1000`.
    pub fn in_address(address: &str) -> Option<Self> {
        let rest = address
            .trim_start_matches("https://")
            .trim_start_matches("http://")
            .trim_start_matches("www.");
        let rest = rest
            .strip_prefix("acmicpc.net/problem/")
            .or(rest.strip_prefix("boj.kr/"))?;
        let digits = rest.split(['?', '#']).next()?.trim_end_matches('/');
        digits
            .parse()
            .ok()
            .filter(|&number| number > 0)
            .map(Self::numbered)
    }

    fn from_short(short: &str) -> Option<Self> {
        let fits_a_crate = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        if short.is_empty() || !short.chars().all(fits_a_crate) {
            return None;
        }
        Some(Self {
            short: short.to_owned(),
        })
    }

    /// Whether the root manifest's `boj[0-9]*` makes Cargo take a folder of this name for a crate.
    pub fn is_member_name(name: &str) -> bool {
        let short = name.strip_prefix(PREFIX).unwrap_or_default();
        short.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Without the prefix: `1517_bit`.
    pub fn short(&self) -> &str {
        &self.short
    }

    /// The problem's first solution, whose samples and helpers the others share: `boj1517`.
    pub fn first_solution(&self) -> Self {
        match self.short.find(|c: char| !c.is_ascii_digit()) {
            None | Some(0) => self.clone(),
            Some(end) => Self {
                short: self.short[..end].to_owned(),
            },
        }
    }

    /// Whether it is `NUMBER` or `NUMBER_NAME`, which is what `new.sh` creates.
    pub fn is_well_formed(&self) -> bool {
        let (number, name) = self.short.split_once('_').unwrap_or((&self.short, "none"));
        number.parse::<u32>().is_ok() && !number.starts_with('0') && !name.is_empty()
    }
}

impl fmt::Display for ProblemId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{PREFIX}{}", self.short)
    }
}

/// Natural order: `boj2` comes before `boj10`.
impl Ord for ProblemId {
    fn cmp(&self, other: &Self) -> Ordering {
        alphanumeric_sort::compare_str(&self.short, &other.short)
    }
}

impl PartialOrd for ProblemId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
