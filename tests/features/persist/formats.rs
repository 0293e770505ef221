//! The serde formats that the tests go through.

use serde::{Serialize, Serializer, ser::SerializeSeq};
use std::fmt::Display;
use tenure::{
    Mutator, Persist, Rebind,
    persist::{self, AdmitsGraph, ErrorKind},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Ron,
    /// These two are compact, and describe themselves. The first names its fields.
    Cbor,
    MessagePack,
    /// These two do not describe themselves.
    Postcard,
    Bincode,
}

pub const ALL: [Format; 6] =
    [Format::Json, Format::Ron, Format::Cbor, Format::MessagePack, Format::Postcard, Format::Bincode];

pub trait Loadable<'gc>: Persist<'gc> + Rebind<'gc, Output = Self> {}

impl<'gc, T: Persist<'gc> + Rebind<'gc, Output = T>> Loadable<'gc> for T {}

/// A `persist::Error` of any format.
#[derive(Debug)]
pub struct Failure {
    pub kind: ErrorKind,
    pub object: Option<usize>,
    pub message: String,
}

impl<E: Display> From<persist::Error<E>> for Failure {
    fn from(error: persist::Error<E>) -> Self {
        Self { kind: error.kind(), object: error.object(), message: error.to_string() }
    }
}

impl Failure {
    #[track_caller]
    pub fn assert_is(&self, kind: ErrorKind, object: Option<usize>, part_of_message: &str) {
        assert!(self.kind == kind && self.object == object && self.message.contains(part_of_message), "{self:?}");
    }
}

/// The root value, and objects of one type.
struct Objects<'a, R, O>(R, &'a [O]);

impl<R: Serialize, O: Serialize> Serialize for Objects<'_, R, O> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut list = out.serialize_seq(Some(1 + self.1.len()))?;
        list.serialize_element(&self.0)?;
        self.1.iter().try_for_each(|object| list.serialize_element(object))?;
        list.end()
    }
}

/// Stands for any struct with one unnamed field in a forged file.
#[derive(Serialize, Clone)]
pub struct Newtype<T>(pub T);

impl Format {
    /// Writes a value with serde alone.
    pub fn encode(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Ron => ron::to_string(value).unwrap().into(),
            Self::Cbor => minicbor_serde::to_vec(value).unwrap(),
            Self::MessagePack => rmp_serde::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
            Self::Bincode => bincode::Options::serialize(bincode::options(), value).unwrap(),
        }
    }

    /// A file that no graph need have given. A pointer is a `u64`, and a weak one an `i64`.
    pub fn forge(self, root: impl Serialize, objects: &[impl Serialize]) -> Vec<u8> {
        self.forge_version(1, root, objects)
    }

    pub fn forge_version(self, version: u32, root: impl Serialize, objects: &[impl Serialize]) -> Vec<u8> {
        #[derive(Serialize)]
        struct Graph<T> {
            version: u32,
            objects: T,
        }

        self.encode(&Graph { version, objects: Objects(root, objects) })
    }

    pub fn save<'gc>(self, value: &impl Persist<'gc>) -> Result<Vec<u8>, Failure> {
        let mut file = Vec::new();
        match self {
            Self::Json => persist::save(value, &mut serde_json::Serializer::new(&mut file))?,
            Self::Ron => {
                let mut text = String::new();
                persist::save(value, &mut ron::Serializer::new(&mut text, None).unwrap())?;
                file = text.into();
            }
            Self::Cbor => persist::save(value, &mut minicbor_serde::Serializer::new(&mut file))?,
            Self::MessagePack => persist::save(value, &mut rmp_serde::Serializer::new(&mut file))?,
            Self::Postcard => {
                let mut serializer = postcard::Serializer { output: postcard::ser_flavors::AllocVec::new() };
                persist::save(value, &mut serializer)?;
                file = postcard::ser_flavors::Flavor::finalize(serializer.output).unwrap();
            }
            Self::Bincode => persist::save(value, &mut bincode::Serializer::new(&mut file, bincode::options()))?,
        }
        Ok(file)
    }

    pub fn load<'gc, T: Loadable<'gc>, M: AdmitsGraph<'gc, T>>(
        self,
        mc: &'gc Mutator<M>,
        file: &[u8],
    ) -> Result<T, Failure> {
        Ok(match self {
            Self::Json => persist::load(mc, &mut serde_json::Deserializer::from_slice(file))?,
            Self::Ron => persist::load(mc, &mut ron::Deserializer::from_bytes(file).unwrap())?,
            Self::Cbor => persist::load(mc, &mut minicbor_serde::Deserializer::new(file))?,
            Self::MessagePack => persist::load(mc, &mut rmp_serde::Deserializer::from_read_ref(file))?,
            Self::Postcard => persist::load(mc, &mut postcard::Deserializer::from_bytes(file))?,
            Self::Bincode => persist::load(mc, &mut bincode::Deserializer::from_slice(file, bincode::options()))?,
        })
    }

    /// Saves the value, and loads it as a `T`.
    #[track_caller]
    pub fn convert<'gc, T: Loadable<'gc>>(self, mc: &'gc Mutator, value: &impl Persist<'gc>) -> T {
        match self.save(value).and_then(|file| self.load(mc, &file)) {
            Ok(loaded) => loaded,
            Err(failure) => panic!("{self:?}: {}", failure.message),
        }
    }

    #[track_caller]
    pub fn copy<'gc, T: Loadable<'gc>>(self, mc: &'gc Mutator, value: &T) -> T {
        self.convert(mc, value)
    }
}
