//! Tag queries, as tests on index ranges.

use crate::base::ids::TagId;

/// A range of tag ids: one tag alone, or a tag with all its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TagRange {
    pub first: TagId,
    pub len: u16,
}

impl TagRange {
    pub fn exactly(tag: TagId) -> Self {
        Self { first: tag, len: 1 }
    }

    #[inline]
    pub fn contains(self, tag: TagId) -> bool {
        tag.0.wrapping_sub(self.first.0) < self.len
    }

    pub fn tags(self) -> impl Iterator<Item = TagId> {
        (self.first.0..self.first.0 + self.len).map(TagId)
    }
}

/// Anything that holds tags.
pub(crate) trait HoldsTags {
    /// Finds a held tag that lies in `range`.
    fn find_in(&self, range: TagRange) -> Option<TagId>;
}

impl HoldsTags for [TagId] {
    #[inline]
    fn find_in(&self, range: TagRange) -> Option<TagId> {
        self.iter().copied().find(|&tag| range.contains(tag))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Query {
    Always,
    Never,
    Has(TagRange),
    All(Vec<Query>),
    Any(Vec<Query>),
    Not(Box<Query>),
}

/// The tag that decided a query's result, for explaining a refusal.
pub(crate) enum DecidingTag {
    Held(TagId),
    Missing(TagId),
}

impl Query {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Self::Always, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Self::Never, Self::Any)
    }

    fn join(
        parts: impl IntoIterator<Item = Self>,
        neutral: Self,
        several: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| *part != neutral).collect();
        if parts.len() > 1 { several(parts) } else { parts.pop().unwrap_or(neutral) }
    }

    pub fn not(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            other => Self::Not(Box::new(other)),
        }
    }

    #[inline]
    pub fn matches(&self, holder: &(impl HoldsTags + ?Sized)) -> bool {
        // Most queries are one of these three, so they are answered inline.
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Has(range) => holder.find_in(*range).is_some(),
            other => other.matches_recursive(holder),
        }
    }

    fn matches_recursive(&self, holder: &(impl HoldsTags + ?Sized)) -> bool {
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Has(range) => holder.find_in(*range).is_some(),
            Self::All(parts) => parts.iter().all(|part| part.matches(holder)),
            Self::Any(parts) => parts.iter().any(|part| part.matches(holder)),
            Self::Not(part) => !part.matches(holder),
        }
    }

    pub fn deciding_tag(&self, holder: &(impl HoldsTags + ?Sized)) -> Option<DecidingTag> {
        match self {
            Self::Always | Self::Never => None,
            Self::Has(range) => Some(
                holder.find_in(*range).map_or(DecidingTag::Missing(range.first), DecidingTag::Held),
            ),
            Self::All(parts) | Self::Any(parts) => {
                let answer = self.matches(holder);
                parts.iter().find(|part| part.matches(holder) == answer)?.deciding_tag(holder)
            }
            Self::Not(part) => part.deciding_tag(holder),
        }
    }

    /// The tags that can change the query's result by being added or removed.
    pub fn ranges(&self) -> Vec<TagRange> {
        match self {
            Self::Always | Self::Never => Vec::new(),
            Self::Has(range) => vec![*range],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::ranges).collect(),
            Self::Not(part) => part.ranges(),
        }
    }

    /// How many parts the query has, itself included.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Always | Self::Never | Self::Has(_) => 0,
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
            Self::Not(part) => part.size(),
        }
    }
}
