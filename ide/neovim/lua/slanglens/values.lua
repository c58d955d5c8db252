-- Inline values are ordinary inlay hints. This keeps them drawn, and chooses a loop's trip.
local M = {}

-- Neovim draws a line's hints once for each version of the text, and values often come in a second answer. Only a
-- refresh makes it draw them again.
function M.on_hints(err, result, context)
  local buffer = context.bufnr
  local answer = not err and vim.fn.sha256(vim.inspect(result))
  vim.lsp.handlers["textDocument/inlayHint"](err, result, context)
  if not answer or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  local last = vim.b[buffer].slanglens_hints
  vim.b[buffer].slanglens_hints = { version = context.version, answer = answer }
  if last and last.version == context.version and last.answer ~= answer then
    vim.lsp.handlers["workspace/inlayHint/refresh"](nil, nil, context)
  end
end

-- With no number, the server asks for one.
function M.choose_trip(number)
  local client = vim.lsp.get_clients({ bufnr = 0, name = "slanglens" })[1]
  if not client then
    return vim.notify("slanglens is not attached to this buffer", vim.log.levels.ERROR)
  end
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local argument = { uri = at.textDocument.uri, position = at.position, number = number }
  client:request("workspace/executeCommand", { command = "slanglens.chooseTrip", arguments = { argument } })
end

return M
