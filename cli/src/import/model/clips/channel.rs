//! One animated value, between its keys.

use gltf_json::animation::{Interpolation, Sampler};
use gltf_json::validation::Checked::Valid;

use crate::import::model::geometry::{Quaternion, Vector};
use crate::import::model::gltf::{Accessor, Model};

/// A translation or a scale if `N` is 3, and a rotation if it is 4.
pub(super) struct Channel<'a, const N: usize> {
    /// In seconds. There is at least one, and none is before the one before it.
    times: Vec<f64>,
    values: Accessor<'a, N>,
    interpolation: Interpolation,
}

impl<'a, const N: usize> Channel<'a, N> {
    pub fn read(model: &'a Model, sampler: &Sampler) -> Result<Self, String> {
        let Valid(interpolation) = sampler.interpolation else {
            return Err("its `interpolation` is unknown".into());
        };
        let input = model.accessor::<1>(sampler.input.value())?;
        let times: Vec<_> = (0..input.count).map(|key| input.get(key).0[0]).collect();
        if times.is_empty() || !times.iter().all(|it| it.is_finite()) || !times.is_sorted() {
            return Err("its keys need times that are numbers, in order".into());
        }
        let values = model.accessor(sampler.output.value())?;
        let wanted = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.count != wanted {
            return Err(format!("its keys need {wanted} values, and it has {}", values.count));
        }
        Ok(Self { times, values, interpolation })
    }

    /// `blend` goes a fraction of the way from one value to another.
    fn sample(&self, time: f64, blend: fn(Vector<N>, Vector<N>, f64) -> Vector<N>) -> Vector<N> {
        // A spline's key is a tangent in, a value and a tangent out.
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values.get(if is_spline { 3 * key + 1 } else { key });
        let next = self.times.partition_point(|&it| it <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(key);
        }
        let span = self.times[next] - self.times[key];
        let t = (time - self.times[key]) / span;
        match self.interpolation {
            Interpolation::Step => value(key),
            Interpolation::Linear => blend(value(key), value(next), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values.get(3 * key + 2), self.values.get(3 * next));
                lerp(value(key), value(next), t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t))
            }
        }
    }
}

impl Channel<'_, 3> {
    pub fn at(&self, time: f64) -> Vector {
        self.sample(time, lerp)
    }
}

impl Channel<'_, 4> {
    pub fn at(&self, time: f64) -> Quaternion {
        self.sample(time, slerp)
    }
}

fn lerp<const N: usize>(from: Vector<N>, to: Vector<N>, t: f64) -> Vector<N> {
    from + (to - from) * t
}

/// Turns at an even rate, the short way round.
fn slerp(from: Quaternion, to: Quaternion, t: f64) -> Quaternion {
    let (from, to) = (from.unit(), to.unit());
    let to = if from.dot(to) < 0.0 { to * -1.0 } else { to };
    let angle = from.dot(to).min(1.0).acos();
    match angle < 1e-6 {
        true => lerp(from, to, t),
        false => (from * ((1.0 - t) * angle).sin() + to * (t * angle).sin()) * angle.sin().recip(),
    }
}
