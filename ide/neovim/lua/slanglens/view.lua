-- Live views: read-only splits that follow the unsaved source, and light the lines that match the cursor.
local M = {}

local api = vim.api
local anchors = api.nvim_create_namespace("slanglens.anchors")
local links = api.nvim_create_namespace("slanglens.links")
local filetypes = { slang = "shaderslang", ["slang-ir"] = "slangir", ["cuda-cpp"] = "cuda" }
api.nvim_set_hl(0, "SlangLinkedLine", { link = "Visual", default = true })

---@class slanglens.View
---@field source integer
---@field buffer integer
---@field choice table the parameters of `slanglens/emit`
---@field anchor? integer an extmark on the function, which moves with edits
---@field mappings {line: integer, uri: string, range: lsp.Range}[]
---@field request? integer

---@param source integer
---@return vim.lsp.Client?
local function client_of(source)
  return vim.lsp.get_clients({ bufnr = source, name = "slanglens" })[1]
end

---@param source integer
---@param position? lsp.Position
---@return {views: table[], entryPoints: table[], function?: string}?
local function choices(source, position)
  local client = client_of(source)
  local params = { textDocument = { uri = vim.uri_from_bufnr(source) }, position = position }
  local response = client and client:request_sync("slanglens/views", params, 5000, source)
  return response and response.result
end

---@param source integer
---@param row integer
---@return string
local function line_at(source, row)
  return api.nvim_buf_get_lines(source, row, row + 1, false)[1] or ""
end

---@param view slanglens.View
---@param problem? string
local function set_status(view, problem)
  vim.b[view.buffer].slanglens_problem = problem
  for _, window in ipairs(vim.fn.win_findbuf(view.buffer)) do
    -- The message is read from the variable, so that a `%` in it stays text.
    vim.wo[window][0].winbar = problem and "%#WarningMsg#Stale, %<%{b:slanglens_problem}" or ""
  end
end

---@param view slanglens.View
---@param emitted {text: string, languageId: string, mappings: table[], diagnostics: table[]}
local function display(view, emitted)
  for _, diagnostic in ipairs(emitted.text == "" and emitted.diagnostics or {}) do
    if diagnostic.severity == vim.lsp.protocol.DiagnosticSeverity.Error then
      view.mappings = {}
      local path = vim.uri_to_fname(diagnostic.uri)
      local place = path == api.nvim_buf_get_name(view.source) and "line " or vim.fs.basename(path) .. ":"
      return set_status(view, ("%s%d: %s"):format(place, diagnostic.range.start.line + 1, diagnostic.message))
    end
  end
  local options = vim.bo[view.buffer]
  options.modifiable = true
  api.nvim_buf_set_lines(view.buffer, 0, -1, false, vim.split(emitted.text:gsub("\n$", ""), "\n", { plain = true }))
  options.modifiable = false
  local filetype = filetypes[emitted.languageId] or emitted.languageId
  if options.filetype ~= filetype then
    options.filetype = filetype
  end
  view.mappings = emitted.mappings
  set_status(view, nil)
end

---@param view slanglens.View
local function refresh(view)
  local client = client_of(view.source)
  if not client or not api.nvim_buf_is_valid(view.buffer) then
    return
  end
  local params = vim.tbl_extend("force", view.choice, { textDocument = { uri = vim.uri_from_bufnr(view.source) } })
  if view.anchor then
    local row, column = unpack(api.nvim_buf_get_extmark_by_id(view.source, anchors, view.anchor, {}))
    local character = vim.str_utfindex(line_at(view.source, row), client.offset_encoding, column, false)
    params.position = { line = row, character = character }
  end
  if view.request and client.requests[view.request] then
    client:cancel_request(view.request)
  end
  local _, request = client:request("slanglens/emit", params, function(failure, emitted, context)
    if context.request_id ~= view.request or not api.nvim_buf_is_valid(view.buffer) then
      return
    elseif failure then
      return set_status(view, failure.message)
    end
    display(view, emitted)
  end, view.source)
  view.request = request
end

---@param view slanglens.View
local function link(view)
  local current, row = api.nvim_get_current_buf(), api.nvim_win_get_cursor(0)[1] - 1
  local in_view = current == view.buffer
  local other = in_view and view.source or view.buffer
  if not api.nvim_buf_is_loaded(view.source) then
    return
  end
  api.nvim_buf_clear_namespace(view.buffer, links, 0, -1)
  if in_view or current == view.source then
    api.nvim_buf_clear_namespace(view.source, links, 0, -1)
  end

  local path, first = api.nvim_buf_get_name(in_view and view.source or current), nil
  for _, mapping in ipairs(view.mappings) do
    local here, there = mapping.range.start.line, mapping.line
    if in_view then
      here, there = there, here
    end
    if here == row and there < api.nvim_buf_line_count(other) and vim.uri_to_fname(mapping.uri) == path then
      api.nvim_buf_set_extmark(other, links, there, 0, { line_hl_group = "SlangLinkedLine" })
      first = first or there
    end
  end
  for _, window in ipairs(first and vim.fn.win_findbuf(other) or {}) do
    api.nvim_win_set_cursor(window, { first + 1, 0 })
  end
end

--- Opens a view to the right of the current window.
---@param source integer
---@param choice {view: string, entry?: string, function?: string, position?: lsp.Position}
---@return integer buffer
function M.open(source, choice)
  ---@type slanglens.View
  local view = { source = source, buffer = api.nvim_create_buf(false, true), choice = choice, mappings = {} }
  if choice.position then
    local row, encoding = choice.position.line, assert(client_of(source)).offset_encoding
    local column = vim.str_byteindex(line_at(source, row), encoding, choice.position.character, false)
    view.anchor = api.nvim_buf_set_extmark(source, anchors, row, column, {})
    -- With its name too, the view never slips to the function that takes a deleted one's place.
    if not choice.entry and not choice["function"] then
      view.choice = vim.tbl_extend("force", choice, { ["function"] = (choices(source, choice.position) or {})["function"] })
    end
  end
  local name = vim.fs.basename(api.nvim_buf_get_name(source))
  api.nvim_buf_set_name(view.buffer, ("slanglens://%d/%s (%s)"):format(view.buffer, name, choice.view))
  vim.bo[view.buffer].bufhidden = "wipe"
  vim.bo[view.buffer].modifiable = false
  api.nvim_open_win(view.buffer, false, { split = "right" })

  local group = api.nvim_create_augroup("slanglens.view." .. view.buffer, {})
  -- Any file that the server hears about may be imported by the source.
  api.nvim_create_autocmd("LspNotify", {
    group = group,
    callback = function(event)
      local client = client_of(source)
      if client and client.id == event.data.client_id and event.data.method:find("/did") then
        refresh(view)
      end
    end,
  })
  api.nvim_create_autocmd("User", {
    group = group,
    pattern = "SlanglensOutdated",
    callback = function()
      refresh(view)
    end,
  })
  api.nvim_create_autocmd("CursorMoved", {
    group = group,
    callback = function()
      link(view)
    end,
  })
  api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = view.buffer,
    callback = function()
      api.nvim_del_augroup_by_id(group)
      if api.nvim_buf_is_valid(source) then
        api.nvim_buf_clear_namespace(source, links, 0, -1)
      end
    end,
  })
  refresh(view)
  return view.buffer
end

---@param prefix string
---@return string[]
function M.complete(prefix)
  local ids = {}
  for _, view in ipairs((choices(api.nvim_get_current_buf()) or {}).views or {}) do
    if view.languageId ~= "binary" and vim.startswith(view.id, prefix) then
      table.insert(ids, view.id)
    end
  end
  return ids
end

--- Shows a view of `subject`, or else of the function at the cursor. It asks which view when `id` is nil.
---@param id? string
---@param subject? string
function M.show(id, subject)
  local source = api.nvim_get_current_buf()
  local client = client_of(source)
  if not client then
    return vim.notify("slanglens is not attached to this buffer", vim.log.levels.ERROR)
  elseif not id then
    return vim.ui.select(M.complete(""), { prompt = "View" }, function(picked)
      if picked then
        M.show(picked, subject)
      end
    end)
  end
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding).position
  local in_function = not subject and (choices(source, position) or {})["function"]
  M.open(source, { view = id, ["function"] = subject, position = in_function and position or nil })
end

return M
