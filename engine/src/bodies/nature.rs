//! The properties that set how a body moves and how it is treated, which a crowd usually shares.

use glam::Vec2;

use super::{Body, Oscillation};
use crate::properties::{properties, slot_value};

/// Hands a macro the table. An entry names the builder, the getter and the setter, and goes on as in [`properties!`].
macro_rules! natures {
    ($then:ident) => {
        $then! {
            /// A body's own share in the forces on it.
            motion: Motion, change_motion {
                /// The share of the world's gravity that the body feels.
                gravity_scale / gravity_scale / set_gravity_scale: f32 = 1.0;
                /// The body's own constant acceleration, in length / time².
                acceleration / acceleration / set_acceleration: Vec2 = Vec2::ZERO, FINITE, ACCELERATION;
                /// The body's own constant angular acceleration, in radians / time².
                angular_acceleration / angular_acceleration / set_angular_acceleration: f32 = 0.0, FINITE, SPIN_RATE;
                /// Velocity decays as e^(-rate · time), at any time step. In 1 / time.
                linear_damping / linear_damping / set_linear_damping: f32 = 0.0, NON_NEGATIVE, RATE;
                /// Angular velocity decays as e^(-rate · time), at any time step. In 1 / time.
                angular_damping / angular_damping / set_angular_damping: f32 = 0.0, NON_NEGATIVE, RATE;
                /// A force of this times the speed, against the motion. In mass / time.
                linear_drag / linear_drag / set_linear_drag: f32 = 0.0, NON_NEGATIVE, powers(1, 0, -1);
                /// A force of this times the speed², against the motion. In mass / length.
                quadratic_drag / quadratic_drag / set_quadratic_drag: f32 = 0.0, NON_NEGATIVE, powers(1, -1, 0);
                /// Whether nothing can move its centre of mass along the world's x.
                #[doc(alias("enabled_translations", "lock_translations"))]
                lock_x / is_x_locked / set_x_locked: bool = false;
                /// The same along y.
                lock_y / is_y_locked / set_y_locked: bool = false;
                /// The speed that its centre of mass is held to, in length / time.
                #[doc(alias("maximumLinearSpeed"))]
                max_speed / max_speed / set_max_speed: f32, NON_NEGATIVE, SPEED;
                /// How it shakes while it is kinematic, on top of its velocity.
                oscillation / oscillation / set_oscillation: Oscillation;
            }
            /// The choices that give a body special treatment.
            traits: Traits, change_traits {
                /// Whether nothing can turn the body.
                #[doc(alias("lock_rotations", "motionLocks", "fixedRotation"))]
                lock_rotation / is_rotation_locked: bool = false;
                /// Where its mass is centred, in its own coordinates, if not where its shape would have that.
                #[doc(alias("b2Body_SetMassData", "center_of_gravity"))]
                center_of_mass / local_center_of_mass / set_center_of_mass: Vec2, BOUNDED, LENGTH;
                /// After each step, it digs away the [terrain](crate::Terrain) within this distance of its outline.
                digs / digs / set_digs: f32, range(0.0, 1e9, "from 0 to 1e9"), LENGTH;
                /// Whether it is swept against dynamic bodies even when a cap on the work leaves others unswept.
                #[doc(alias("isBullet", "ccd_enabled"))]
                bullet / is_bullet / set_bullet: bool = false;
                /// Whether it only notices what is inside it or crosses it, and collides with nothing.
                #[doc(alias("isSensor", "trigger"))]
                sensor / is_sensor / set_sensor: bool = false;
                /// Whether it may sleep. One that may not keeps its pile awake, or in a large pile what is near.
                can_sleep / can_sleep / set_can_sleep: bool = true;
                /// Whether the start and the end of its contacts are reported.
                contact_events / contact_events / set_contact_events: bool = false;
                /// The least approach speed at which its hits are reported, in length / time.
                hit_events / hit_events / set_hit_events: f32, NON_NEGATIVE, SPEED;
            } {
                /// Set aside for a number that was not finite.
                pub broken: bool,
            }
        }
    };
}
pub(crate) use natures;

/// What a builder or a setter takes for a type.
macro_rules! argument {
    (Vec2) => { impl Into<Vec2> };
    ($Type:ident) => { $Type };
}
pub(crate) use argument;

/// Declares the structs, and a builder of [`Body`] for each property.
macro_rules! declare_natures {
    ($(
        $(#[$about:meta])* $column:ident: $Name:ident, $change:ident {$(
            $(#[doc = $doc:literal])+ $(#[doc(alias $($alias:tt)*)])?
            $name:ident / $getter:ident $(/ $setter:ident)?: $Type:ident $(= $default:expr)?
            $(, $range:expr, $dimension:expr)?;
        )*} $({ $($others:tt)* })?
    )*) => {$(
        properties! {
            $(#[$about])*
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct $Name {
                $($(#[doc = $doc])+ pub $name: $Type $(= $default)? $(, $range, $dimension)?;)*
            }
            $(others { $($others)* })?
        }

        impl Body {$(
            $(#[doc = $doc])+ $(#[doc(alias $($alias)*)])?
            #[inline]
            pub fn $name(mut self, $name: argument!($Type)) -> Self {
                self.$column.$name = slot_value!(Into::<$Type>::into($name) $(, $default)?);
                self
            }
        )*}
    )*};
}

natures!(declare_natures);

impl Motion {
    /// One for each axis that the body is free along, and zero for one that is locked.
    #[inline]
    pub fn free_axes(&self) -> Vec2 {
        Vec2::new(f32::from(!self.lock_x), f32::from(!self.lock_y))
    }

    #[inline]
    pub fn is_restrained(&self) -> bool {
        self.lock_x || self.lock_y || self.max_speed.is_some()
    }

    /// As much of a velocity as the locks and the cap allow.
    #[inline]
    pub fn allowed(&self, velocity: Vec2) -> Vec2 {
        let free = velocity * self.free_axes();
        self.max_speed.map_or(free, |most| free.as_dvec2().clamp_length_max(most.into()).as_vec2())
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self::with_defaults()
    }
}

impl Default for Traits {
    fn default() -> Self {
        Self::with_defaults(false)
    }
}
