//! The flags that give players their kinds and teams, which an input log does not hold.

use std::collections::BTreeSet;

use rollgas::{Catalog, Diagnostics, KindId, Player, Setup, Team};

/// Overrides for the players' kinds and teams. A player who is not listed gets the game's default.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct LineupArgs {
    /// Set a player's kind of actor, such as 0=Mage. Players count from 0. May be repeated
    #[arg(long = "kind", value_name = "PLAYER=KIND", value_parser = parse_kind)]
    pub kinds: Vec<(Player, String)>,
    /// Set a player's team, such as 2=0 for player 2 on team 0. May be repeated
    #[arg(long = "team", value_name = "PLAYER=TEAM", value_parser = parse_team)]
    pub teams: Vec<(Player, Team)>,
}

impl LineupArgs {
    /// Adds the kinds and teams to `setup`.
    ///
    /// # Errors
    /// A flag names a player who is not in the match, names the same player twice, or names a kind
    /// that is not in the rules.
    pub fn apply<S: rollgas::Plain>(
        &self,
        mut setup: Setup<S>,
        catalog: &Catalog,
    ) -> Result<Setup<S>, Diagnostics> {
        check_players("--kind", &self.kinds, setup.player_count())?;
        check_players("--team", &self.teams, setup.player_count())?;
        for (player, kind) in &self.kinds {
            catalog
                .id::<KindId>(kind)
                .map_err(|why| Diagnostics::single(format!("`--kind {player}={kind}`: {why}")))?;
            setup = setup.kind(*player, kind);
        }
        Ok(self.teams.iter().fold(setup, |setup, &(player, team)| setup.team(player, team)))
    }
}

/// Refuses a player number that is too high. `Setup` would silently add seats up to it, and so play
/// a different match.
fn check_players<T>(flag: &str, given: &[(Player, T)], count: u8) -> Result<(), Diagnostics> {
    let mut seen = BTreeSet::new();
    given.iter().try_for_each(|&(player, _)| {
        let fault = if player.0 >= count {
            format!(", but players count from 0 and the match has {count}")
        } else if !seen.insert(player) {
            " twice".to_owned()
        } else {
            return Ok(());
        };
        Err(Diagnostics::single(format!("`{flag}` names player {player}{fault}")))
    })
}

fn split<'a>(text: &'a str, example: &str) -> Result<(Player, &'a str), String> {
    let (player, value) = text
        .split_once('=')
        .filter(|(_, value)| !value.is_empty())
        .ok_or_else(|| format!("write a player's number, `=` and a value, as in `{example}`"))?;
    let player = player.parse().map_err(|_| format!("`{player}` is not a player's number"))?;
    Ok((Player(player), value))
}

fn parse_kind(text: &str) -> Result<(Player, String), String> {
    split(text, "0=Mage").map(|(player, kind)| (player, kind.to_owned()))
}

fn parse_team(text: &str) -> Result<(Player, Team), String> {
    let (player, team) = split(text, "2=0")?;
    let number = team.parse().ok().map(Team).filter(|&it| it <= Team::MAX);
    let fault = || format!("a team is a number from 0 to {}, not `{team}`", Team::MAX);
    Ok((player, number.ok_or_else(fault)?))
}
