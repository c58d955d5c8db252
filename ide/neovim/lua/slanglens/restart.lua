-- Starts the server again after a crash, which Neovim does not do. The new one avoids the file that caused it.
local M = {}

-- A bad file is tried again as it is saved, which can cost five crashes in two minutes.
local crash_limit = 8
local period_in_seconds = 300
local internal_fault, terminate_signal = 3, 15

--- The times of the recent crashes, by root folder.
---@type table<string, integer[]>
local crashes = {}

---@param root string
---@return boolean
local function may_restart(root)
  local now = os.time()
  crashes[root] = vim.tbl_filter(function(time)
    return now - time < period_in_seconds
  end, crashes[root] or {})
  table.insert(crashes[root], now)
  return #crashes[root] < crash_limit
end

---@param config vim.lsp.ClientConfig
---@param buffers integer[]
local function restart(config, buffers)
  if not may_restart(config.root_dir or "") then
    return vim.notify("slanglens keeps crashing, and is now stopped. To try again, run :edit", vim.log.levels.ERROR)
  end
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, buffers)) do
    vim.lsp.start(config, { bufnr = buffer })
  end
end

---@param status integer
---@param signal integer
---@param client_id integer
function M.on_exit(status, signal, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if client and (status == internal_fault or (signal ~= 0 and signal ~= terminate_signal)) then
    local buffers = vim.tbl_keys(client.attached_buffers)
    -- Neovim must first detach the old client.
    vim.defer_fn(function()
      restart(client.config, buffers)
    end, 100)
  end
end

return M
