//! What is known so far, and the rules that wait for more.

use rustc_hash::FxHashMap;
use std::rc::Rc;
use xtask_syntax::{ItemId, Symbol, Usage};

#[derive(Clone, Copy)]
pub enum Fact {
    /// The item goes into the submission. Of a module or an `impl`, that says nothing of its items.
    Kept(ItemId),
    /// Something more than an empty module is kept in this module, or below it.
    HasCode(ItemId),
    /// Kept code may be able to name the public items of this module.
    Reachable(ItemId),
    /// The name is in the path of a glob that may yet turn out to be needed.
    InGlob(Symbol),
    /// Kept code has the name.
    Occurs(Symbol, Usage),
}

/// It is met once any one of these facts is known.
pub type Need = Vec<Fact>;

struct Rule {
    needs: Vec<Need>,
    conclusion: Fact,
}

#[derive(Default)]
pub struct Agenda {
    /// Both are by the facts' numbers.
    known: Vec<bool>,
    waiting: FxHashMap<usize, Vec<Rc<Rule>>>,
    /// Known facts whose rules have not been looked at yet.
    news: Vec<Fact>,
}

impl Agenda {
    pub fn knows(&self, fact: Fact) -> bool {
        self.known.get(fact.number()) == Some(&true)
    }

    pub fn add(&mut self, fact: Fact) {
        let number = fact.number();
        if number >= self.known.len() {
            self.known.extend_from_slice(&vec![false; number + 1]);
        }
        if !self.known[number] {
            self.known[number] = true;
            self.news.push(fact);
        }
    }

    /// Adds `conclusion` as soon as every need is met.
    pub fn add_when(&mut self, needs: Vec<Need>, conclusion: Fact) {
        self.apply(Rc::new(Rule { needs, conclusion }));
    }

    /// Gives each fact once.
    pub fn next_news(&mut self) -> Option<Fact> {
        let fact = self.news.pop()?;
        for rule in self.waiting.remove(&fact.number()).unwrap_or_default() {
            self.apply(rule);
        }
        Some(fact)
    }

    fn apply(&mut self, rule: Rc<Rule>) {
        let is_met = |need: &Need| need.iter().any(|&fact| self.knows(fact));
        let Some(unmet) = rule.needs.iter().find(|need| !is_met(need)) else {
            return self.add(rule.conclusion);
        };
        for fact in unmet {
            let rules = self.waiting.entry(fact.number()).or_default();
            rules.push(Rc::clone(&rule));
        }
    }
}

impl Fact {
    /// Small and distinct, so that asking about a fact costs no hashing.
    fn number(self) -> usize {
        let (subject, kind) = match self {
            Self::Kept(item) => (item, 0),
            Self::HasCode(module) => (module, 1),
            Self::Reachable(module) => (module, 2),
            Self::InGlob(name) => (name.index(), 3),
            Self::Occurs(name, Usage::Plain) => (name.index(), 4),
            Self::Occurs(name, Usage::Prefix) => (name.index(), 5),
            Self::Occurs(name, Usage::Call) => (name.index(), 6),
            Self::Occurs(name, Usage::Member) => (name.index(), 7),
        };
        8 * subject + kind
    }
}
