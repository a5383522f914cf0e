//! Tasks that wait for facts. Each is looked at only when a fact that it waits for comes true,
//! which keeps choosing linear.

use crate::bundle::program::ModuleId;
use std::collections::{HashMap, HashSet};
use xtask_syntax::{ItemId, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Kept(ItemId),
    KeptModule(ModuleId),
    /// Kept code has this name where a method's could be.
    Named(Symbol),
    NamedIn(ModuleId, Symbol),
}

struct Waiting<Task> {
    task: Task,
    /// It needs a fact from each of these lists.
    needs: Vec<Vec<Fact>>,
}

pub struct Agenda<Task> {
    facts: HashSet<Fact>,
    ready: Vec<Task>,
    waiting: Vec<Option<Waiting<Task>>>,
    /// Indices into `waiting`.
    watchers: HashMap<Fact, Vec<usize>>,
}

impl<Task> Agenda<Task> {
    pub fn new() -> Self {
        Self {
            facts: HashSet::new(),
            ready: Vec::new(),
            waiting: Vec::new(),
            watchers: HashMap::new(),
        }
    }

    pub fn take_ready(&mut self) -> Option<Task> {
        self.ready.pop()
    }

    pub fn add(&mut self, task: Task) {
        self.ready.push(task);
    }

    pub fn add_after(&mut self, fact: Fact, task: Task) {
        self.add_after_one_of_each(vec![vec![fact]], task);
    }

    pub fn add_after_one_of_each(&mut self, mut needs: Vec<Vec<Fact>>, task: Task) {
        while let Some(choices) = needs.pop() {
            if !choices.iter().any(|fact| self.facts.contains(fact)) {
                for fact in choices {
                    self.watchers
                        .entry(fact)
                        .or_default()
                        .push(self.waiting.len());
                }
                self.waiting.push(Some(Waiting { task, needs }));
                return;
            }
        }
        self.ready.push(task);
    }

    pub fn establish(&mut self, fact: Fact) {
        let is_new = self.facts.insert(fact);
        if is_new {
            for index in self.watchers.remove(&fact).unwrap_or_default() {
                if let Some(Waiting { task, needs }) = self.waiting[index].take() {
                    self.add_after_one_of_each(needs, task);
                }
            }
        }
    }
}
