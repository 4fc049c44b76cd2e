//! The combo lab's results for training mode, which a thread of its own searches for.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};

use rollgas::lab::{Combo, Findings, Lab, Matchup, SearchOptions, SearchProgress};
use rollgas::{Game, Pad, Player, Simulation};

pub enum News<G: Game> {
    Progress(SearchProgress),
    Done(Box<ComboList<G>>),
}

pub enum ComboList<G: Game> {
    Unsearched,
    /// Dropping the receiver stops the search.
    Searching(Receiver<News<G>>, SearchProgress),
    Found(Box<Lab<G>>, Box<Findings>),
    Failed(String),
}

impl<G: Game> ComboList<G> {
    /// Starts a search for what the first player can do to the second.
    pub(super) fn search(sim: &Simulation<G>) -> Self {
        let catalog = sim.catalog().clone();
        let kind = |seat| Some(catalog.name(sim.view().player(Player(seat))?.kind()?).to_owned());
        let mut matchup = Matchup::default();
        (matchup.actor, matchup.against) = (kind(0), kind(1));
        matchup.mode = sim.setup().mode_name().map(str::to_owned);
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let list = Lab::new(&catalog, &matchup).map(|lab| {
                let findings = lab.search(&SearchOptions::default(), |it| {
                    match sender.send(News::Progress(it)) {
                        Ok(()) => ControlFlow::Continue(()),
                        Err(_) => ControlFlow::Break(()),
                    }
                });
                Self::Found(Box::new(lab), Box::new(findings))
            });
            _ = sender
                .send(News::Done(Box::new(list.unwrap_or_else(|it| Self::Failed(it.to_string())))));
        });
        Self::Searching(receiver, SearchProgress::default())
    }

    /// Takes in what the search has reported.
    pub fn poll(&mut self) {
        while let Self::Searching(receiver, progress) = self
            && let Ok(news) = receiver.try_recv()
        {
            match news {
                News::Progress(now) => *progress = now,
                News::Done(list) => *self = *list,
            }
        }
    }

    /// The infinites, each marked with `true`, and then the best combos.
    pub fn combos(&self) -> Vec<(&Combo, bool)> {
        let Self::Found(_, findings) = self else { return Vec::new() };
        let loops = findings.infinites.iter().chain(&findings.block_infinites);
        loops.map(|it| (it, true)).chain(findings.combos.iter().map(|it| (it, false))).collect()
    }

    pub(super) fn playback(&self, index: usize) -> Option<(Simulation<G>, Vec<[Pad; 2]>)> {
        let Self::Found(lab, _) = self else { return None };
        Some(lab.playback(self.combos().get(index)?.0))
    }
}
