doctor-missed = 最近的日志显示：{ $what }
doctor-missed-remedy = 请重启 DSH 以加载最新的 shim。如果问题依旧，请升级 te，或检查是否有其他插件撤销了该效果。
doctor-too-old = { $what }：0.2 之前的 DSH 在会话开始时不会等待插件，因此 te 的 shim 不起作用
doctor-old-log = 最近的日志来自 DSH 0.1
doctor-upgrade-dsh = 请升级 DSH。它的日志仍会照常读取。
doctor-version-run = { $version }，te 的测试实际运行过该版本
doctor-version-read = { $version }，te 只依据文档适配，从未实际运行；测试运行的是 { $run }
doctor-version-unknown = { $version }，te 既未运行过，也没有该版本的资料；测试运行的是 { $run }
doctor-only-logs = 不在 PATH 中，但日志来自 0.2 或更高版本；te 的测试运行的是 { $run }
doctor-no-dsh = 不在 PATH 中，也还没有日志
doctor-set-home = 如果它的主目录在别处，请设置 DSH_HOME。
doctor-lacks = { $profile } 没有 { $name }：{ $without }
doctor-lacks-remedy = 其他功能不受影响。如果不是预设或插件移除了它，请升级 te。
without-tool-list = 改按日志中出现过的名称隐藏工具
without-tool-hiding = 无法隐藏任何工具
without-tool-adding = 无法隐藏任何工具，compact_at=auto 也不起作用
without-late-tools = te 会提前一步决定工具
without-last-request = 只有 te 仍保存着会话记录时，恢复的会话才能保持原有工具
without-records = 没有 te_recall，compact_at=auto 也不起作用
without-compact-region = compact_at=auto 不起作用
without-compact-all = compact_at 设为数字时需要 compactRegion
without-stock-compaction = 上下文压缩已关闭或被替换，compact_at=auto 不起作用
without-commands = 没有 /te 命令，通知会输出到 stderr
without-model-calls = 无法调用评判模型和提炼模型
without-model-info = 对必须思考的模型，te 自己的调用会失败
without-log-flush = 一轮最后的请求要到下次读取日志时才计入
without-log-path = 找不到 DSH 主目录之外的日志
without-stopping = 预算仍能停止一轮，但可能丢失该轮的提示词
without-profile = 无法识别 headless 运行，因此没有结束行，也不会等待空闲时段
without-launch-environment = 与仓库 .env 中取值相同的变量会被视为来自仓库
