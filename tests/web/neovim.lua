-- Drives the language server from Neovim's built-in LSP client, and prints the results as JSON.
local timeout_ms = 60000

local function run_session()
  local client_id = vim.lsp.start_client({ cmd = { vim.env.WARPLINT, 'lsp' }, root_dir = vim.fn.getcwd() })
  vim.lsp.buf_attach_client(0, client_id)
  local function wait_for_diagnostics(expected_count)
    vim.wait(timeout_ms, function() return #vim.diagnostic.get(0) == expected_count end, 10)
  end
  local function send_request(method, params)
    params.textDocument = { uri = vim.uri_from_bufnr(0) }
    return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, timeout_ms)[client_id].result
  end

  wait_for_diagnostics(1)
  local finding = vim.diagnostic.get(0)[1]
  local position = { line = finding.lnum, character = finding.col }
  local hover = send_request('hover', { position = position })
  local range = { start = position, ['end'] = position }
  local actions = send_request('codeAction', { range = range, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[#actions].edit, 'utf-16')
  wait_for_diagnostics(0)
  return {
    code = finding.code,
    line = finding.lnum,
    hoverHasSass = hover.contents.value:find('LDS') ~= nil,
    insertedLine = vim.fn.getline(finding.lnum + 1),
    remainingCount = #vim.diagnostic.get(0),
  }
end

local ok, result = pcall(run_session)
io.stdout:write(vim.json.encode(result))
vim.cmd(ok and 'qall!' or 'cquit')
