//! Checks one peer's frames, cues and results against a run of its confirmed inputs with no
//! network.

use std::collections::{BTreeMap, VecDeque};

use rollgas::{
    Checksum, Command, Frame, Input, MatchResult, Output, Player, Simulation,
    ledger::{Change, Notice, NoticeId},
    netplay::ConfirmedFrame,
    rules::NetPolicy,
};

pub struct Audit {
    straight: Simulation,
    local: Vec<Player>,
    /// What the straight run raised and the peer has yet to confirm.
    due: VecDeque<(Frame, Output)>,
    showing: BTreeMap<NoticeId, (Frame, Output)>,
    newest: Option<NoticeId>,
    /// The frame that `confirmed` starts on.
    pub first: Frame,
    pub confirmed: Vec<(Vec<Input>, Checksum)>,
    pub commands: Vec<(Frame, Player, Command)>,
    /// Each result of the straight run; a game may start over after one.
    pub results: Vec<(Frame, MatchResult)>,
    pub hits: u64,
}

impl Audit {
    pub fn new(sim: &Simulation, local: &[Player]) -> Self {
        // A clone would take the commands that are waiting at the peer along.
        let mut straight = Simulation::new(sim.catalog().clone(), sim.setup().clone()).unwrap();
        straight.restore(&sim.snapshot()).unwrap();
        Self {
            straight,
            local: local.to_vec(),
            due: VecDeque::new(),
            showing: BTreeMap::new(),
            newest: None,
            first: sim.frame(),
            confirmed: Vec::new(),
            commands: Vec::new(),
            results: Vec::new(),
            hits: 0,
        }
    }

    pub fn tick<'a>(
        &mut self,
        frames: impl Iterator<Item = ConfirmedFrame<'a>>,
        notices: &[Notice],
    ) {
        frames.for_each(|frame| self.frame(&frame));
        notices.iter().for_each(|notice| self.notice(notice));
        assert_eq!(self.due.front(), None, "a confirmed frame's cue was not confirmed");
    }

    pub fn finish(&self) {
        assert_eq!(
            self.showing.first_key_value(),
            None,
            "a cue was neither confirmed nor cancelled"
        );
    }

    fn frame(&mut self, frame: &ConfirmedFrame) {
        let sim = &mut self.straight;
        assert_eq!(frame.frame, sim.frame(), "confirmed frames have a gap or a repeat");
        for (player, command) in frame.commands {
            sim.command(*player, command.clone()).unwrap();
            self.commands.push((frame.frame, *player, command.clone()));
        }
        sim.step(frame.inputs);
        assert_eq!(
            frame.checksum,
            sim.checksum(),
            "frame {} differs from a straight run",
            frame.frame
        );
        self.confirmed.push((frame.inputs.to_vec(), frame.checksum));
        for output in sim.outputs() {
            self.hits += u64::from(matches!(output, Output::Hit(_)));
            if let Output::Decided(result) = *output {
                self.results.push((frame.frame, result));
            }
        }
        let is_shown = |output: &&Output| match output {
            Output::Cue(cue)
                if cue
                    .ability
                    .is_some_and(|it| sim.catalog().net_policy(it) == NetPolicy::LocalOnly) =>
            {
                self.local
                    .iter()
                    .any(|&it| sim.view().player(it).is_some_and(|it| it.id() == cue.source))
            }
            other => matches!(other, Output::Cue(_) | Output::Message(_)),
        };
        self.due.extend(sim.outputs().iter().filter(is_shown).map(|&output| (frame.frame, output)));
    }

    fn notice(&mut self, notice: &Notice) {
        let (now, before) = ((notice.frame, notice.output), self.showing.remove(&notice.id));
        match notice.change {
            Change::Started { .. } => {
                assert!(
                    self.newest.replace(notice.id) < Some(notice.id),
                    "started twice: {notice:?}"
                );
                self.showing.insert(notice.id, now);
            }
            Change::Updated => {
                assert!(
                    before.is_some_and(|before| before != now),
                    "nothing to update: {notice:?}"
                );
                self.showing.insert(notice.id, now);
            }
            Change::Cancelled => assert_eq!(before, Some(now), "cancelled, but not as shown"),
            Change::Confirmed => {
                assert_eq!(before, Some(now), "confirmed, but not as shown");
                assert_eq!(
                    self.due.pop_front(),
                    Some(now),
                    "confirmed, but not in the straight run"
                );
            }
        }
    }
}
