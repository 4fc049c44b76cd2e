//! Where a clip puts the nodes at a given time.

use std::collections::{BTreeMap, BTreeSet};

use gltf_json::animation::Property;
use gltf_json::validation::Checked::Valid;

use super::channel::Channel;
use crate::import::model::geometry::{Parts, Transform};
use crate::import::model::gltf::{Animation, Model, item, parts_of};

/// The most keyframes that are read, in all clips. Channels may share keyframes, so the size of the
/// file does not bound them.
const MAX_KEYS: usize = 20_000_000;

/// The time of a clip's last key, in seconds.
pub(super) fn duration(model: &Model, animation: &Animation) -> Result<f64, String> {
    let mut duration: f64 = 0.0;
    for (index, sampler) in animation.samplers.iter().enumerate() {
        let times = model.accessor::<1>(sampler.input.value())?;
        match times.count.checked_sub(1).map(|last| times.get(last).0[0]) {
            Some(last) if last.is_finite() => duration = duration.max(last),
            _ => return Err(format!("sampler {index} has no last key with a finite time")),
        }
    }
    Ok(duration)
}

#[derive(Default)]
struct Channels<'a> {
    translation: Option<Channel<'a, 3>>,
    rotation: Option<Channel<'a, 4>>,
    scale: Option<Channel<'a, 3>>,
}

pub(super) struct Clip<'a> {
    model: &'a Model,
    channels: BTreeMap<usize, Channels<'a>>,
}

impl<'a> Clip<'a> {
    /// The clip in which nothing moves.
    pub fn rest(model: &'a Model) -> Self {
        Self { model, channels: BTreeMap::new() }
    }

    /// Reads the channels that move `nodes`, and adds their keys to `keys_read`.
    pub fn read(
        model: &'a Model,
        animation: &Animation,
        nodes: &BTreeSet<usize>,
        keys_read: &mut usize,
    ) -> Result<Self, String> {
        let mut clip = Self::rest(model);
        for (index, channel) in animation.channels.iter().enumerate() {
            if let Some(node) = channel.target.node.filter(|it| nodes.contains(it))
                && let Valid(property) = channel.target.path
                && property != Property::MorphTargetWeights
            {
                clip.add(node, property, animation, channel.sampler, keys_read)
                    .map_err(|why| format!("channel {index}, of {}: {why}", model.place(node)))?;
            }
        }
        Ok(clip)
    }

    fn add(
        &mut self,
        node: usize,
        property: Property,
        animation: &Animation,
        sampler: usize,
        keys_read: &mut usize,
    ) -> Result<(), String> {
        let (model, sampler) = (self.model, item(&animation.samplers, "sampler", sampler)?);
        if model.document.nodes[node].matrix.is_some() {
            return Err("a node with a `matrix` cannot be animated".into());
        }
        *keys_read = keys_read.saturating_add(model.count(sampler.input.value())?);
        if *keys_read > MAX_KEYS {
            return Err(format!("an import may read at most {MAX_KEYS} keyframes"));
        }
        let channels = self.channels.entry(node).or_default();
        match property {
            Property::Translation => channels.translation = Some(Channel::read(model, sampler)?),
            Property::Rotation => channels.rotation = Some(Channel::read(model, sampler)?),
            Property::Scale => channels.scale = Some(Channel::read(model, sampler)?),
            Property::MorphTargetWeights => {}
        }
        Ok(())
    }

    /// Where a node is in the model's space.
    pub fn pose(&self, node: usize, time: f64) -> Transform {
        let lineage = self.model.hierarchy.lineage(node);
        lineage.fold(Transform::IDENTITY, |inner, node| self.local(node, time) * inner)
    }

    fn local(&self, node: usize, time: f64) -> Transform {
        let Some(Channels { translation, rotation, scale }) = self.channels.get(&node) else {
            return self.model.rest(node);
        };
        let rest = parts_of(&self.model.document.nodes[node]);
        Transform::from(Parts {
            translation: translation.as_ref().map_or(rest.translation, |it| it.at(time)),
            rotation: rotation.as_ref().map_or(rest.rotation, |it| it.at(time)),
            scale: scale.as_ref().map_or(rest.scale, |it| it.at(time)),
        })
    }
}
