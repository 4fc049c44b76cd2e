//! Hit sparks and other visual effects, created only from a ledger's notices.

use rollgas::ledger::{Change, Notice, NoticeId};
use rollgas::math::{Num, Vec3};
use rollgas::{ActorId, CueKind, Frame, Game, Output, TagId, View};

/// How long a spark is kept, which is longer than any is drawn.
const KEPT_SECONDS: u32 = 2;

#[derive(Clone, Copy)]
pub struct Spark {
    pub id: NoticeId,
    pub tag: TagId,
    pub is_message: bool,
    pub target: ActorId,
    pub magnitude: Num,
    pub frame: Frame,
    /// The spark's position, if it has one. `from` is the position of its source.
    pub at: Option<Vec3>,
    pub from: Option<Vec3>,
    /// The frame on which the spark was found to be mispredicted.
    pub cancelled: Option<Frame>,
}

#[derive(Clone, Default)]
pub struct Sparks(Vec<Spark>);

impl Sparks {
    pub fn iter(&self) -> impl Iterator<Item = &Spark> {
        self.0.iter()
    }

    pub(super) fn follow<'a, G: Game>(
        &mut self,
        view: View<'_, G>,
        notices: impl IntoIterator<Item = &'a Notice>,
    ) {
        for notice in notices {
            match (notice.change, self.0.iter_mut().rfind(|it| it.id == notice.id)) {
                (Change::Started { .. }, _) => self.0.extend(Spark::of(view, notice)),
                (Change::Updated, Some(spark)) => {
                    *spark = Spark::of(view, notice).unwrap_or(*spark)
                }
                (Change::Cancelled, Some(spark)) => spark.cancelled = Some(view.frame()),
                _ => {}
            }
        }
        let kept = KEPT_SECONDS * view.catalog().ticks_per_second().0;
        self.0.retain(|spark| spark.frame.0 + kept > view.frame().0);
    }
}

impl Spark {
    fn of<G: Game>(view: View<'_, G>, notice: &Notice) -> Option<Self> {
        let (tag, source, target, magnitude, point) = match notice.output {
            Output::Cue(it) if it.kind != CueKind::Removed => {
                (it.tag, it.source, it.target, it.magnitude, it.point)
            }
            Output::Message(it) => (it.tag, it.source, it.target, it.magnitude, it.point),
            _ => return None,
        };
        let chest = |actor| {
            let body = view.actor(actor)?.body()?;
            Some(body.position + Vec3 { y: body.height * Num::ratio(2, 3), ..Vec3::ZERO })
        };
        Some(Self {
            id: notice.id,
            tag,
            is_message: matches!(notice.output, Output::Message(_)),
            target,
            magnitude,
            frame: notice.frame,
            at: point.or_else(|| chest(target)),
            from: chest(source),
            cancelled: None,
        })
    }
}
