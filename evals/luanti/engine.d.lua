---@meta
-- The part of Luanti's API that the mod and the game use, for lua-language-server.

---@class Vector
---@field x number
---@field y number
---@field z number
---@field [integer|string] number
---@operator add(Vector): Vector
---@operator sub(Vector): Vector
---@operator mul(number): Vector
---@operator div(number): Vector
---@field add fun(self: Vector, amount: number): Vector
---@field subtract fun(self: Vector, amount: number): Vector
---@field offset fun(self: Vector, x: number, y: number, z: number): Vector
---@field floor fun(self: Vector): Vector
---@field normalize fun(self: Vector): Vector
---@field length fun(self: Vector): number
---@field distance fun(self: Vector, other: Vector): number

---@class VectorLibrary
---@field new fun(x: number, y: number, z: number): Vector
---@field zero fun(): Vector
---@field round fun(v: Vector): Vector
---@field combine fun(a: Vector, b: Vector, each: fun(a: number, b: number): number): Vector
vector = {}

---@class ObjectProperties
---@field collisionbox number[]
---@field physical boolean
---@field stepheight number

---@class ObjectRef: userdata
---@field get_pos fun(self: ObjectRef): Vector? Nil once it is removed.
---@field get_velocity fun(self: ObjectRef): Vector
---@field set_velocity fun(self: ObjectRef, velocity: Vector)
---@field get_acceleration fun(self: ObjectRef): Vector
---@field set_acceleration fun(self: ObjectRef, acceleration: Vector)
---@field get_properties fun(self: ObjectRef): ObjectProperties
---@field get_physics_override fun(self: ObjectRef): { gravity: number }
---@field get_luaentity fun(self: ObjectRef): table?
---@field set_properties fun(self: ObjectRef, properties: table)
---@field is_player fun(self: ObjectRef): boolean
---@field remove fun(self: ObjectRef)

---@class MoveResult
---@field touching_ground boolean
---@field collisions { axis: string, old_velocity: Vector }[]

---@class HttpResult
---@field completed boolean
---@field succeeded boolean
---@field code integer
---@field data string

---@class HttpApi
---@field fetch_async fun(request: table): string
---@field fetch_async_get fun(handle: string): HttpResult

---@class Manip
---@field get_data fun(self: Manip, buffer?: integer[]): integer[]
---@field set_data fun(self: Manip, nodes: integer[])
---@field set_node_at fun(self: Manip, pos: Vector, node: { name: string })
---@field write_to_map fun(self: Manip)

---@alias NodeBox { type: string, fixed?: table }

---@class NodeDefinition
---@field walkable? boolean
---@field node_box? NodeBox
---@field collision_box? NodeBox

---@class Core
---@field CONTENT_IGNORE integer
---@field features table<string, boolean>
---@field registered_globalsteps function[]
---@field registered_nodes table<string, NodeDefinition?>
---@field settings { get: fun(self: table, name: string): string? }
---@field add_entity fun(pos: Vector, name: string): ObjectRef?
---@field compare_block_status fun(pos: Vector, status: "loaded"|"active"): boolean
---@field dig_node fun(pos: Vector)
---@field emerge_area fun(least: Vector, greatest: Vector, callback: fun(block: Vector))
---@field forceload_block fun(pos: Vector, transient: boolean): boolean
---@field get_content_id fun(name: string): integer
---@field get_current_modname fun(): string
---@field get_dir_list fun(path: string, folders: boolean): string[]
---@field get_mapgen_object fun(name: "voxelmanip"): Manip, Vector, Vector
---@field get_modpath fun(name: string): string
---@field get_name_from_content_id fun(id: integer): string
---@field get_node fun(pos: Vector): { name: string, param2: integer }
---@field get_node_boxes fun(kind: "collision_box", pos: Vector): number[][] Since 5.9.
---@field get_perlin fun(noise: table): { get_2d: fun(self: table, pos: { x: number, y: number }): number }
---@field get_us_time fun(): number
---@field get_worldpath fun(): string
---@field hash_node_position fun(pos: Vector): integer
---@field line_of_sight fun(from: Vector, to: Vector): boolean
---@field log fun(level: "action"|"warning"|"error", text: string)
---@field parse_json fun(text: string): any
---@field place_node fun(pos: Vector, node: { name: string })
---@field register_entity fun(name: string, definition: table)
---@field register_globalstep fun(step: fun(dtime: number))
---@field register_node fun(name: string, definition: table)
---@field register_on_dignode fun(callback: fun(pos: Vector))
---@field register_on_generated fun(callback: fun(least: Vector, greatest: Vector))
---@field register_on_mods_loaded fun(callback: fun())
---@field register_on_placenode fun(callback: fun(pos: Vector))
---@field request_http_api? fun(): HttpApi?
---@field request_insecure_environment fun(): { io: iolib, string: stringlib, debug: debuglib }?
---@field request_shutdown fun()
---@field safe_file_write fun(path: string, text: string)
---@field set_node fun(pos: Vector, node: { name: string, param2?: integer })
---@field sha1 fun(data: string): string
---@field write_json fun(value: any): string
core = {}

---@param least Vector
---@param greatest Vector
---@return Manip
function VoxelManip(least, greatest) end

---@class VoxelArea
---@field new fun(self: VoxelArea, edges: { MinEdge: Vector, MaxEdge: Vector }): VoxelArea
---@field index fun(self: VoxelArea, x: number, y: number, z: number): integer
VoxelArea = {}

---@param seed number
---@return { next: fun(self: table, least: integer, greatest: integer): integer }
function PcgRandom(seed) end

---@return { next_bytes: fun(self: table, count: integer): string }?
function SecureRandom() end

---@param list any[]
---@param value any
---@return integer index -1 if it is not there.
function table.indexof(list, value) end
