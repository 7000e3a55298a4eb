-- Every operation of the Redis journal, each of them atomic. redis.py says what the keys hold, declares
-- all that an operation uses, and defines the names in capitals.
-- ARGV: the key prefix, the operation, its arguments as JSON, and any records.
--
-- Lua makes every function anew at each call. So `commit`, which runs for each item on each node, returns as
-- soon as it can, and the other operations come last.
local prefix, operation, args = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local log, old_log, meta, epochs = prefix .. 'records', prefix .. 'log', prefix .. 'meta', prefix .. 'epochs'
-- Redis frees a stream by whole blocks, so in the log a deletion, which stays for good, would hold its block.
local deletions = prefix .. 'deletions'

local known = redis.call('HMGET', meta,
  'format', 'last', 'roster_tag', 'last_start_order', 'importing', 'reindexing', 'position')
-- Format 2 kept the last position in `position`.
local format, last, roster_tag = tonumber(known[1]), tonumber(known[2] or known[7] or 0), known[3] or ''
local last_start_order = tonumber(known[4] or 0)
-- Format 1 wrote no `format` until a match had started.
if not format and redis.call('EXISTS', old_log) == 1 then format = 1 end
if format == 1 then log = old_log end

local function id(position) return string.format('%d-1', position) end

-- An entry is {id, {'tag', tag, 'record', record}}.
local function position_of(entry) return tonumber(entry[1]:sub(1, -3)) end
local function entry_in(stream, position) return redis.call('XRANGE', stream, id(position), id(position))[1] end
local function entry_at(position) return entry_in(log, position) or entry_in(deletions, position) end
local function record_of(entry) return '{"position":' .. entry[1]:sub(1, -3) .. ',' .. entry[2][4]:sub(2) end

local function has_callers_history()
  if (format and format ~= FORMAT) or known[6] or args.position > last then return false end
  if args.position == 0 then return true end
  local entry = entry_at(args.position)
  if entry then return entry[2][2] == args.tag end
  return (redis.call('ZREVRANGEBYSCORE', epochs, args.position, '-inf', 'LIMIT', 0, 1)[1] or '') == args.epoch
end

-- A primary that a failover has made a replica would answer with old news. Only a write shows it up. An
-- append needs no probe, and after one a Redis that is full would no longer refuse it.
if not READ_ONLY and not ARGV[4] then
  local answer = redis.pcall('DEL', prefix .. 'probe')
  if type(answer) == 'table' and answer.err:find('READONLY') then return answer end
end
if args.position and not has_callers_history() then return nil end

-- Several documents go back as one JSON array, which the caller decodes in one step.
local function array(documents) return '[' .. table.concat(documents, ',') .. ']' end

local function records_after(position, count)
  local entries = redis.call('XRANGE', log, id(position + 1), '+', 'COUNT', count)
  local page_end = #entries == count and position_of(entries[count]) or last
  local has_holes = page_end - position > #entries
  if has_holes then
    for _, entry in ipairs(redis.call('XRANGE', deletions, id(position + 1), id(page_end), 'COUNT', count)) do
      entries[#entries + 1] = entry
    end
    table.sort(entries, function(a, b) return position_of(a) < position_of(b) end)
  end
  local records = {}
  for i = 1, math.min(count, #entries) do records[i] = record_of(entries[i]) end
  return array(records), #records
end

-- A commit answers with a page of the records that the caller lacks and, unless it lacks more than that, the
-- position of each append's first record, or 0 if it was not stored.
local missed, missed_count = '[]', 0
if operation == 'commit' then
  if known[5] then return redis.error_reply('ERR an import into it is under way, or was interrupted') end
  if last > args.position then missed, missed_count = records_after(args.position, PAGE) end
  if missed_count == PAGE then return {missed} end
  if #args.appends == 0 then return {missed, {}} end
end

local tips, summaries, finished = prefix .. 'tips', prefix .. 'matches', prefix .. 'finished'
local by_finish, finish_of = prefix .. 'by-finish', prefix .. 'finish-of'
local with_anomalies, with_alerts = prefix .. 'anomalies', prefix .. 'alerts'
local registers, doubts = prefix .. 'registers', prefix .. 'doubts'
local index, indexed = prefix .. 'index', prefix .. 'indexed'

local function positions_of(subject) return prefix .. 'match:' .. subject end

local function set_members(match_id, members)
  local old = redis.call('HGET', indexed, match_id)
  if old then redis.call('ZREM', index, unpack(cjson.decode(old))) end
  if not members then return redis.call('HDEL', indexed, match_id) end
  for _, member in ipairs(members) do redis.call('ZADD', index, 0, member) end
  redis.call('HSET', indexed, match_id, cjson.encode(members))
end

local function forget_finish(match_id)
  redis.call('ZREM', finished, match_id)
  local at = redis.call('HGET', finish_of, match_id)
  if at then
    redis.call('ZREM', by_finish, at .. ' ' .. match_id)
    redis.call('HDEL', finish_of, match_id)
  end
end

local function note_finish(match_id, at)
  redis.call('HSET', finish_of, match_id, at)
  redis.call('ZADD', by_finish, 0, at .. ' ' .. match_id)
end

local function relist(entry, position)
  set_members(entry.subject, entry.members)
  if entry.status ~= 'finished' then
    forget_finish(entry.subject)
  elseif redis.call('HEXISTS', finish_of, entry.subject) == 0 then
    note_finish(entry.subject, entry.at)
    redis.call('ZADD', finished, position, entry.subject)
    redis.call('ZREMRANGEBYRANK', finished, 0, -RECENTLY_FINISHED - 1)
  end
end

-- Those of a match, or of one alert: `start` is their members' first word or two, and '!' follows the space.
local function forget_doubts(start) redis.call('ZREMRANGEBYLEX', doubts, '[' .. start .. ' ', '(' .. start .. '!') end

local function is_deletion(entry) return entry.erases and not entry.is_key_value end

local function erase(entry)
  local key = positions_of(entry.subject)
  for _, position in ipairs(redis.call('LRANGE', key, 0, -1)) do redis.call('XDEL', log, id(position)) end
  redis.call('DEL', key)
  if not entry.is_key_value then
    set_members(entry.subject, nil)
    forget_finish(entry.subject)
    forget_doubts(entry.subject)
    redis.call('HDEL', summaries, entry.subject)
  end
end

local function note_recent(key, position, count)
  redis.call('RPUSH', key, position)
  redis.call('LTRIM', key, -count, -1)
end

local function store(entry, body)
  last = entry.position or last + 1
  redis.call('XADD', is_deletion(entry) and deletions or log, id(last), 'tag', entry.tag, 'record', body)
  if entry.erases then erase(entry) end
  if entry.is_key_value then
    redis.call('HSET', registers, entry.subject, last)
    if entry.is_epoch then redis.call('ZADD', epochs, last, entry.tag) end
  end
  redis.call('RPUSH', positions_of(entry.subject), last)
  if entry.is_tip then redis.call('HSET', tips, entry.subject, entry.tag) end
  if entry.summary then redis.call('HSET', summaries, entry.subject, entry.summary) end
  if entry.has_anomalies then note_recent(with_anomalies, last, RECENT_ANOMALIES) end
  if entry.alerts then
    note_recent(with_alerts, last, RECENT_ALERTS)
    for _, alert in ipairs(entry.alerts) do
      local start, open_doubt = entry.subject .. ' ' .. alert[1], alert[2]
      forget_doubts(start)
      if open_doubt then redis.call('ZADD', doubts, 0, start .. ' ' .. open_doubt) end
    end
  end
  if entry.start_order then
    roster_tag, last_start_order = entry.tag, math.max(last_start_order, entry.start_order)
    if entry.status then relist(entry, last) end
  end
end

-- Every operation of format 1 reads its log as a stream, and so fails on this string. A node of format 2
-- checks `format` at each commit, but its import checks only `position`.
local function fence_off_older_formats()
  redis.call('SET', old_log, 'This store is of a newer format. Upgrade scorewire.')
  redis.call('HSET', meta, 'position', -1)
end

local function save_meta()
  if format ~= FORMAT then fence_off_older_formats() end
  redis.call('HSET', meta, 'format', FORMAT, 'last', last, 'roster_tag', roster_tag,
    'last_start_order', last_start_order)
end

local function holds(append)
  for subject, tag in pairs(append.follows) do
    if (redis.call('HGET', tips, subject) or '') ~= tag then return false end
  end
  return not append.roster_tag or append.roster_tag == roster_tag
end

-- A Redis that is full refuses only a script's first write, and never a DEL. A deletion must get through.
local function admit_deletion(append)
  for _, entry in ipairs(append.entries) do
    if is_deletion(entry) then redis.call('DEL', prefix .. 'probe') end
  end
end

if operation == 'commit' then
  local before, outcomes, body = last, {}, 4
  for i, append in ipairs(args.appends) do
    outcomes[i] = holds(append) and last + 1 or 0
    if outcomes[i] > 0 then admit_deletion(append) end
    for _, entry in ipairs(append.entries) do
      if outcomes[i] > 0 then store(entry, ARGV[body]) end
      body = body + 1
    end
  end
  if last > before then save_meta() end
  return {missed, outcomes}
end

local function records_at(positions)
  local records = {}
  for _, position in ipairs(positions) do
    local entry = entry_at(position)
    if entry then records[#records + 1] = record_of(entry) end
  end
  return array(records)
end

local function summaries_of(ids)
  local found = {}
  for _, match_id in ipairs(ids) do found[#found + 1] = redis.call('HGET', summaries, match_id) or nil end
  return array(found)
end

local function matches_of(members)
  local ids = {}
  for i, member in ipairs(members) do ids[i] = member:match('.*\t(.+)') end
  return summaries_of(ids)
end

local function listed(status)
  local label = 'status\t' .. status
  return matches_of(redis.call('ZRANGEBYLEX', index, '[' .. label .. '\t', '(' .. label .. '\n'))
end

local function open_doubts()
  local alerts = {}
  for i, member in ipairs(redis.call('ZRANGE', doubts, 0, -1)) do alerts[i] = member:match('%S+ %S+ (.+)') end
  return array(alerts)
end

local operations = {}

function operations.restore()
  if last ~= args.after or (format and format ~= FORMAT) then return 0 end
  for i, entry in ipairs(args.entries) do store(entry, ARGV[3 + i]) end
  redis.call('HSET', meta, 'importing', 1)
  save_meta()
  return 1
end

function operations.history()
  local key, positions = positions_of(args.subject), {}
  for _, position in ipairs(redis.call('LRANGE', key, args.after, args.after + PAGE - 1)) do
    if tonumber(position) <= args['until'] then positions[#positions + 1] = position end
  end
  return records_at(positions)
end

function operations.last_records()
  local positions = {}
  for _, subject in ipairs(args.subjects) do
    positions[#positions + 1] = redis.call('LINDEX', positions_of(subject), -1) or nil
  end
  return records_at(positions)
end

function operations.scan() return (records_after(args.after, args.count)) end

function operations.count() return redis.call('ZLEXCOUNT', index, args.range[2], args.range[1]) end

-- Steps from each team to the next, past all of its matches.
function operations.team_keys()
  local keys = {}
  while #keys < args.count do
    local past = '(team\t' .. (keys[#keys] or args.after) .. '\t~'
    local member = redis.call('ZRANGEBYLEX', index, past, '(team\n', 'LIMIT', 0, 1)[1]
    if not member then break end
    keys[#keys + 1] = member:match('^team\t([^\t]*)')
  end
  return keys
end

-- Answers a page of matches and, if it is full, its last member.
function operations.walk()
  local members = redis.call('ZREVRANGEBYLEX', index, args.range[1], args.range[2], 'LIMIT', 0, PAGE)
  return {matches_of(members), members[PAGE]}
end

function operations.finished()
  local found = {}
  for i, member in ipairs(redis.call('ZRANGEBYLEX', by_finish, args.after, args.before, 'LIMIT', 0, PAGE)) do
    local at, match_id = member:match('(%S+) (.+)')
    found[i] = '["' .. at .. '",' .. redis.call('HGET', summaries, match_id) .. ']'
  end
  return array(found)
end

function operations.overview()
  return {
    last, last > 0 and entry_at(last)[2][2] or '', roster_tag, last_start_order,
    listed('live'),
    summaries_of(redis.call('ZRANGE', finished, 0, -1)),
    listed('scheduled'),
    records_at(redis.call('LRANGE', with_anomalies, 0, -1)),
    records_at(redis.call('HVALS', registers)),
    records_at(redis.call('LRANGE', with_alerts, 0, -1)),
    open_doubts(),
  }
end

-- Begins a migration if one is due. Answers the store's format, and whether `reindex` is still to be done.
function operations.migrate()
  if READ_ONLY or not format or format >= FORMAT then return {format or FORMAT, known[6] and 1 or 0} end
  -- First, since a Redis that is full refuses only a script's first write.
  redis.call('HSET', meta, 'reindexing', 1)
  if format == 1 then
    last = redis.call('XLEN', old_log)
    redis.call('RENAME', old_log, prefix .. 'records')
  end
  -- Format 2's mark of its own unfinished migration, whose work `reindex` does too.
  redis.call('HDEL', meta, 'migrating')
  save_meta()
  return {FORMAT, 1}
end

-- Format 1 kept no index of finishes. The time gets six decimals, as `sortable` gives it.
local function time_of_last_finish(match_id)
  local back, body = 0, ''
  while not body:find('"input":{"type":"finish"', 1, true) do
    back = back - 1
    body = entry_at(redis.call('LINDEX', positions_of(match_id), back))[2][4]
  end
  return (body:match('"at":"([^"]+)Z"') .. '.000000'):sub(1, 26)
end

function operations.reindex()
  -- Another node may have ended the migration, and written since.
  if not known[6] then return 0 end
  for _, entry in ipairs(args.entries) do
    set_members(entry.subject, entry.members)
    if entry.status == 'finished' and redis.call('HEXISTS', finish_of, entry.subject) == 0 then
      note_finish(entry.subject, time_of_last_finish(entry.subject))
    end
  end
  return 1
end

function operations.end_migration()
  for _, key in ipairs(args.old_keys) do redis.call('DEL', prefix .. key) end
  return redis.call('HDEL', meta, 'reindexing')
end

return operations[operation]()
