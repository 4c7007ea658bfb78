//! The closed set of things that can be called.

use leadshot_engine::host::{self, SERVICE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// One of the contract's, which the engine answers.
    Aim(host::Method),
    /// The playground's own, which [`Self::of`] does not know: it takes only JSON, and only with the flag.
    Geometry,
    HealthCheck,
    HealthWatch,
    Reflection,
    ReflectionAlpha,
    Unknown,
}

/// The names of the methods that are not the contract's.
const OTHER_NAMES: [&str; 4] = ["PlaygroundGeometry", "Health", "Reflection", "Unknown"];

impl Method {
    pub const STREAM: Self = Self::Aim(host::Method::InterceptStream);
    /// Of names.
    pub const COUNT: usize = OTHER_NAMES.len() + host::Method::ALL.len();

    pub fn of(path: &str) -> Self {
        let name = || path.strip_prefix('/')?.strip_prefix(SERVICE)?.strip_prefix('/');
        match path {
            "/grpc.health.v1.Health/Check" => Self::HealthCheck,
            "/grpc.health.v1.Health/Watch" => Self::HealthWatch,
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" => Self::Reflection,
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo" => Self::ReflectionAlpha,
            _ => name().and_then(host::Method::named).map_or(Self::Unknown, Self::Aim),
        }
    }

    /// Of its name, below [`Self::COUNT`].
    pub fn index(self) -> usize {
        match self {
            Self::Geometry => 0,
            Self::HealthCheck | Self::HealthWatch => 1,
            Self::Reflection | Self::ReflectionAlpha => 2,
            Self::Unknown => 3,
            Self::Aim(method) => OTHER_NAMES.len() + method as usize,
        }
    }

    /// For metrics, logs and traces.
    pub fn name(self) -> &'static str {
        if let Self::Aim(method) = self { method.name() } else { OTHER_NAMES[self.index()] }
    }

    /// The contract's method, if this is one of those that take one request.
    pub fn unary(self) -> Option<host::Method> {
        match self {
            Self::Aim(method) if !self.is_stream() => Some(method),
            _ => None,
        }
    }

    pub fn is_health(self) -> bool {
        matches!(self, Self::HealthCheck | Self::HealthWatch)
    }

    /// Whether the client sends any number of messages, whenever it likes.
    pub fn is_stream(self) -> bool {
        matches!(self, Self::STREAM | Self::Reflection | Self::ReflectionAlpha)
    }
}
