//! Registering a game's own code.

use std::ffi::{c_char, c_void};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use rollgas::math::Num;
use rollgas::{Call, GameCode, Registry, StateOwner, View, World};

use crate::calls::RollgasCall;
use crate::host::*;
use crate::memory::{create, put, required, text};
use crate::reentry::free;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// The most bytes of a game's own state, for the match or for one actor.
pub const ROLLGAS_MAX_STATE_SIZE: u32 = 262_144;

/// For `{ custom = "Name" }` in a list of actions, and for paying a cost.
pub type RollgasAction = Option<
    unsafe extern "C" fn(user: *mut c_void, world: *mut RollgasWorld, call: *const RollgasCall),
>;

/// For `checks = ["Name"]`, and for whether a cost can be paid.
pub type RollgasCheck = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        call: *const RollgasCall,
    ) -> bool,
>;

/// For `calc(Name, a, b)` in a formula. `values` has as many as it was registered with.
pub type RollgasCalculation = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        call: *const RollgasCall,
        values: *const RollgasNum,
    ) -> RollgasNum,
>;

/// Fills `out`, which starts as zeros, from the state that another version of the code saved: an
/// actor's, or else the match's. It returns false to refuse the save or the character.
pub type RollgasUpgrade = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        is_actor: bool,
        old_version: u32,
        old: *const u8,
        old_size: usize,
        out: *mut u8,
        size: usize,
    ) -> bool,
>;

/// When a hook runs: one of ROLLGAS_HOOK_*.
pub type RollgasHookTime = u32;

/// Once, before frame 0, when the players have their actors.
pub const ROLLGAS_HOOK_START: RollgasHookTime = 1;
/// Before input is read. What it asks for is served on this frame.
pub const ROLLGAS_HOOK_BEFORE: RollgasHookTime = 2;
/// When abilities have acted and bodies have moved, before hits are collected.
pub const ROLLGAS_HOOK_PHYSICS: RollgasHookTime = 3;
/// Last, with the frame's outputs. What it asks for is served on the next frame.
pub const ROLLGAS_HOOK_AFTER: RollgasHookTime = 4;

type Registration = Box<dyn Fn(&mut GameCode<Hooks>)>;

/// A game's own code. Rules take a copy as they are loaded, so register everything first.
///
/// A rollback runs the code again, so it must depend on nothing but the match. Keep all that
/// changes in the match's own bytes (rollgas_state), and use no float, clock or `rand`.
pub struct RollgasCode {
    version: u32,
    state_sizes: [usize; 2],
    hooks: Hooks,
    /// Each function's kind and name.
    names: Vec<String>,
    registrations: Vec<Registration>,
}

impl RollgasCode {
    pub(crate) fn build(&self) -> Arc<GameCode<Hooks>> {
        let mut code = GameCode::new(self.hooks.clone(), self.state_sizes);
        code.version = self.version;
        self.registrations.iter().for_each(|register| register(&mut code));
        Arc::new(code)
    }
}

/// Adds a function under a name that none of its kind has.
unsafe fn register(
    code: Option<&mut RollgasCode>,
    kind: &str,
    name: *const c_char,
    add: impl Fn(&mut Registry<Hooks>, &str) + 'static,
) -> Fallible {
    let (code, name) = (required(code, "code")?, unsafe { text(name, "name") }?.to_owned());
    let full_name = format!("{kind} `{name}`");
    if code.names.contains(&full_name) {
        return Err(
            RollgasStatus::Argument.because(format_args!("the {full_name} is already registered"))
        );
    }
    code.names.push(full_name);
    code.registrations.push(Box::new(move |code| add(&mut code.registry, &name)));
    Ok(())
}

fn as_action(
    action: RollgasAction,
    user: User,
) -> Fallible<impl Fn(&Hooks, &mut World<'_, Hooks>, &Call<'_>) + Copy + RefUnwindSafe> {
    let action = required(action, "action")?;
    Ok(move |_: &Hooks, world: &mut World<'_, Hooks>, call: &Call<'_>| {
        user.act(world, |user, world| unsafe { action(user, world, &call.into()) });
    })
}

fn as_check(
    check: RollgasCheck,
    user: User,
) -> Fallible<impl Fn(&Hooks, View<'_, Hooks>, &Call<'_>) -> bool + Copy + RefUnwindSafe> {
    let check = required(check, "check")?;
    Ok(move |_: &Hooks, view: View<'_, Hooks>, call: &Call<'_>| {
        user.look(view, |user, sim| unsafe { check(user, sim, &call.into()) })
    })
}

/// Makes code with no functions yet. Raise `version` whenever the code or its state changes, so
/// that peers of another version are refused. The match has `state_size` bytes of its own, and each
/// actor has `actor_state_size`. They start as zeros, and are saved, hashed and rolled back. Each
/// size is rounded up to a multiple of 8, also as a RollgasUpgrade sees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_code_new(
    version: u32,
    state_size: usize,
    actor_state_size: usize,
    out: *mut *mut RollgasCode,
) -> RollgasStatus {
    let make = || {
        let (largest, most) = (state_size.max(actor_state_size), ROLLGAS_MAX_STATE_SIZE);
        if largest > most as usize {
            let why = format_args!("a state has {largest} bytes, and the most is {most}");
            return Err(RollgasStatus::Argument.because(why));
        }
        let (hooks, names, registrations) = Default::default();
        Ok(RollgasCode {
            version,
            state_sizes: [state_size, actor_state_size],
            hooks,
            names,
            registrations,
        })
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_free(code: Option<Box<RollgasCode>>) {
    free(code);
}

/// Registers an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_code_action(
    code: Option<&mut RollgasCode>,
    name: *const c_char,
    action: RollgasAction,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let action = as_action(action, User::new(user))?;
        unsafe {
            register(code, "action", name, move |all, name| {
                _ = all.boxed_action(name, Box::new(action))
            })
        }
    })
}

/// Registers a check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_code_check(
    code: Option<&mut RollgasCode>,
    name: *const c_char,
    check: RollgasCheck,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let check = as_check(check, User::new(user))?;
        unsafe {
            register(code, "check", name, move |all, name| {
                _ = all.boxed_check(name, Box::new(check))
            })
        }
    })
}

/// Registers `{ custom = "Name" }` for `costs`. `action` pays, once `check` and every other cost agree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_code_cost(
    code: Option<&mut RollgasCode>,
    name: *const c_char,
    check: RollgasCheck,
    action: RollgasAction,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let (can_pay, pay) =
            (as_check(check, User::new(user))?, as_action(action, User::new(user))?);
        unsafe {
            register(code, "cost", name, move |all, name| {
                _ = all.boxed_cost(name, Box::new(can_pay), Box::new(pay))
            })
        }
    })
}

/// Registers a calculation, to which the rules must pass exactly `values` values, at most 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_code_calculation(
    code: Option<&mut RollgasCode>,
    name: *const c_char,
    values: u32,
    calculation: RollgasCalculation,
    user: *mut c_void,
) -> RollgasStatus {
    const MOST: usize = Registry::<Hooks>::MAX_VALUES;
    guard(|| {
        let (calculation, user) = (required(calculation, "calculation")?, User::new(user));
        let count = byte(values, MOST as u8, "values")?.into();
        let calculate =
            move |_: &Hooks, view: View<'_, Hooks>, call: &Call<'_>, values: &[Num; MOST]| {
                let values = values.map(Num::to_bits);
                num(user.look(view, |user, sim| unsafe {
                    calculation(user, sim, &call.into(), values.as_ptr())
                }))
            };
        unsafe {
            register(code, "calculation", name, move |all, name| {
                _ = all.boxed_calculation(name, count, Box::new(calculate))
            })
        }
    })
}

/// Sets the function that runs at one time of each frame.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_hook(
    code: Option<&mut RollgasCode>,
    time: RollgasHookTime,
    hook: RollgasHook,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let phases = &mut required(code, "code")?.hooks.phases;
        let times =
            [ROLLGAS_HOOK_START, ROLLGAS_HOOK_BEFORE, ROLLGAS_HOOK_PHYSICS, ROLLGAS_HOOK_AFTER];
        let (phase, _) = phases.iter_mut().zip(times).find(|it| it.1 == time).ok_or_else(|| {
            RollgasStatus::Argument
                .because(format_args!("`time` is {time}, which is no ROLLGAS_HOOK_*"))
        })?;
        *phase = (Some(required(hook, "hook")?), User::new(user));
        Ok(())
    })
}

/// Sets your own character controller. rollgas_slide asks ours. No body sleeps in such a game.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_controller(
    code: Option<&mut RollgasCode>,
    controller: RollgasController,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        required(code, "code")?.hooks.controller =
            (Some(required(controller, "controller")?), User::new(user));
        Ok(())
    })
}

/// Sets the function that says where actors without a body are.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_locator(
    code: Option<&mut RollgasCode>,
    locator: RollgasLocator,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        required(code, "code")?.hooks.locator =
            (Some(required(locator, "locator")?), User::new(user));
        Ok(())
    })
}

/// Sets your own walls, which stop sight, rays and projectiles.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_walls(
    code: Option<&mut RollgasCode>,
    walls: RollgasWalls,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        required(code, "code")?.hooks.walls = (Some(required(walls, "walls")?), User::new(user));
        Ok(())
    })
}

/// Sets how saves and characters of another version are read. Without it they are refused.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_upgrade(
    code: Option<&mut RollgasCode>,
    upgrade: RollgasUpgrade,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let (upgrade, user) = (required(upgrade, "upgrade")?, User::new(user));
        let upgrade = move |owner, version, old: &[u8], out: &mut [u8]| {
            let is_actor = owner == StateOwner::Actor;
            user.call(|user| unsafe {
                upgrade(
                    user,
                    is_actor,
                    version,
                    old.as_ptr(),
                    old.len(),
                    out.as_mut_ptr(),
                    out.len(),
                )
            })
        };
        required(code, "code")?
            .registrations
            .push(Box::new(move |code| code.upgrade = Some(Box::new(upgrade))));
        Ok(())
    })
}

/// Has `release` called once the code, and everything that is made from it after this call, has
/// been freed. That is when the callbacks' `user` data may go.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_code_on_release(
    code: Option<&mut RollgasCode>,
    release: RollgasRelease,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let releases = &mut required(code, "code")?.hooks.releases;
        releases.push(Arc::new(Release(Some(required(release, "release")?), User::new(user))));
        Ok(())
    })
}

/// The value that a call has for `caller.Name`; ABSENT, and 0, if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_call_caller(
    sim: Option<&RollgasSim>,
    call: Option<&RollgasCall>,
    name: RollgasId,
    out: *mut RollgasNum,
) -> RollgasStatus {
    guard(|| {
        let call = required(
            unsafe { required(call, "call")?.internal.cast::<Call<'_>>().as_ref() },
            "internal",
        )?;
        let value = call.caller(known(view(sim)?.catalog(), name)?);
        unsafe { put(out, value.unwrap_or_default().to_bits()) }?;
        value.map(drop).ok_or(RollgasStatus::Absent)
    })
}
