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

/// The largest size of your game's own state, in bytes, for the match or for one actor.
pub const ROLLGAS_MAX_STATE_SIZE: u32 = 262_144;

/// A callback that runs for `{ custom = "Name" }` in a list of actions, or that pays a custom cost.
pub type RollgasAction = Option<
    unsafe extern "C" fn(user: *mut c_void, world: *mut RollgasWorld, call: *const RollgasCall),
>;

/// A callback that decides a check in `checks = ["Name"]`, or whether a custom cost can be paid.
pub type RollgasCheck = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        call: *const RollgasCall,
    ) -> bool,
>;

/// A callback that computes `calc(Name, a, b)` in a formula. `values` holds the arguments. Their
/// number is the one that you registered the calculation with.
pub type RollgasCalculation = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        call: *const RollgasCall,
        values: *const RollgasNum,
    ) -> RollgasNum,
>;

/// A callback that converts state saved by another version of your code, for an actor or for the
/// match. Write the new state to `out`, which starts as zeros. Return false to refuse the save or
/// the character.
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

/// Runs once, before frame 0, after the players' actors have been created.
pub const ROLLGAS_HOOK_START: RollgasHookTime = 1;
/// Runs before input is read. Its requests are carried out on this frame.
pub const ROLLGAS_HOOK_BEFORE: RollgasHookTime = 2;
/// Runs after abilities have acted and bodies have moved, and before hits are detected.
pub const ROLLGAS_HOOK_PHYSICS: RollgasHookTime = 3;
/// Runs last, and can read the frame's outputs. Its requests are carried out on the next frame.
pub const ROLLGAS_HOOK_AFTER: RollgasHookTime = 4;

type Registration = Box<dyn Fn(&mut GameCode<Hooks>)>;

/// Your game's own callbacks. The rules copy them as they are loaded, so register everything first.
///
/// A rollback runs your code again, so it must depend on nothing but the match. Keep everything
/// that changes in the match's own state (rollgas_state). Do not use floats, clocks or `rand`.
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

/// Adds a function, unless another of its kind already has that name.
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

/// Creates a RollgasCode with no callbacks. Raise `version` whenever your code or its state
/// changes, so that peers with another version are refused. Your code gets `state_size` bytes of
/// state for the match, and `actor_state_size` bytes for each actor. They start as zeros, and are
/// saved, hashed and rolled back with the match. Each size is rounded up to a multiple of 8, and a
/// RollgasUpgrade sees the rounded size.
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

/// Registers a cost, which the rules use as `{ custom = "Name" }` in `costs`. `check` says whether
/// it can be paid. `action` pays it, and runs only if all of the ability's costs can be paid.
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

/// Registers a calculation. The rules must pass it exactly `values` arguments, which is at most 8.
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

/// Sets the hook that runs at one point in the frame. `time` is one of ROLLGAS_HOOK_*.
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
                .because(format_args!("`time` is {time}, which is not a ROLLGAS_HOOK_*"))
        })?;
        *phase = (Some(required(hook, "hook")?), User::new(user));
        Ok(())
    })
}

/// Sets your own character controller. It can call rollgas_slide to run the built-in one. With your
/// own controller, idle bodies never sleep, so every step processes every body.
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

/// Sets the callback that gives the positions of actors that have no body.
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

/// Sets the callback that tests against your own walls, which stop sight, rays and projectiles.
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

/// Sets the callback that converts saves and characters from another version of your code. Without
/// one, they are refused.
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

/// Sets a callback that tells you when it is safe to free your `user` data. `release` is called
/// once the code has been freed, along with everything that was made from it after this call.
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

/// Gets a call's value for `caller.Name`. If it has none, this gives 0 and returns ABSENT.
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
