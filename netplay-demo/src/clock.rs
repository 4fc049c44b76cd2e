//! The real clock, which the simulation never reads.

#[expect(
    clippy::disallowed_types,
    reason = "it only decides when a tick is played or a datagram sent"
)]
pub(crate) type Clock = std::time::Instant;
