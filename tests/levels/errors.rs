//! Faults in levels, enemies and equipment name their cause.

use rollgas::Catalog;

#[test]
fn each_fault_is_reported_in_words() {
    let mesh = "levels.A.vertices = '0 0 0  1 0 0  0 0 1'\nlevels.A.meshes = ";
    let swing = "[[timelines.T.sections]]\nlength = 2\nbones.Blade = [[[0, 1, 0], [1, 1, 0]]]\nhits = [{ frames = [1, 2], ";
    for (rules, fault) in [
        ("combat.level = 'Kep'\nlevels.Keep = {}", "unknown level `Kep`"),
        (
            "levels.A.vertices = '0 0 0  1 O 0'",
            "vertex 1 has `O`, which is not a number from -10000 to 10000",
        ),
        ("levels.A.vertices = '0 0 10001'", "vertex 0 has `10001`"),
        ("levels.A.vertices = '0 0 0  1 0'", "the last vertex has 2 of its three numbers"),
        (
            &format!("{mesh}[{{ triangles = '0 1 2  0 1 3' }}]"),
            "triangle 1 has `3`, which is not one of the 3 vertices",
        ),
        (&format!("{mesh}[{{ triangles = '0 1 2', surface = 'Mud' }}]"), "unknown tag `Mud`"),
        ("tags = ['V']\nlevels.A.volumes = [{ tag = 'V' }]", "a volume needs a `size`"),
        (
            "actors.A = {}\nmodes.M.actors = [{ kind = 'A', at = 'Den' }]",
            "unknown spawn point in the mode's level `Den`",
        ),
        (
            "actors.A = {}\nmodes.M.actors = [{ kind = 'A', stays_dead = true }]",
            "`stays_dead` needs a `group`",
        ),
        ("actors.A.body.max_slope = 90", "`max_slope` must be from 0 to 89 degrees"),
        (
            "actors.A.body.hurtboxes = [{ sphere.radius = 1, lockable = true }]",
            "only a hurtbox with `tags`",
        ),
        ("actors.A.ai.retreat = 3", "`retreat` must be no more than `approach`"),
        ("actors.A.ai.phases = [{ think = 3 }]", "a phase needs `requires`"),
        (
            "game.buttons = ['X']\nactors.A.ai.moves = [{ button = 'X', beyond = 3, within = 2 }]",
            "`beyond` must be no more",
        ),
        ("items.Axe.slots = 'Hand'", "unknown slot in `game.equipment` `Hand`"),
        ("game.equipment.Hand = 1\nitems.Axe.slots = ['Hand', 'Hand']", "takes 2 of `Hand`"),
        ("hits.H.aims_at_lock = true", "`aims_at_lock` needs a `ray` or a `projectile`"),
        (
            "hits.H.capsule = { bone = 'Blade', radius = 1 }",
            "only a section's own hits and boxes follow a `bone`",
        ),
        (&format!("{swing}capsule = {{ bone = 'Blad', radius = 1 }} }}]"), "unknown bone `Blad`"),
    ] {
        let found = Catalog::parse(rules).map(drop).unwrap_err().to_string();
        assert!(found.contains(fault), "{found}");
    }
}
