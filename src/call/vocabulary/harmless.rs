//! Words that are known to be no secret. A word that is not here is kept only if it names something real.

/// Programs, system packages and libraries that need no row in `programs`. Each is known only as a whole word.
pub const NAMES: &str = "\
    7z,ab,ack,ansible,ansible-playbook,ant,ar,aria2c,as,autoconf,automake,autoreconf,aws,az,base64,bat,bc,bison,buf,bundler,\
    bzip2,cabal,ccache,chrome,chromium,clang-format,clang-tidy,cloc,cmd,column,convert,ctags,dc,dd,df,dig,dlv,dos2unix,dot,\
    dpkg,du,emacs,entr,envsubst,exiftool,expect,ffmpeg,ffprobe,file,firefox,flex,free,fuser,fzf,gawk,gcloud,gcov,gdb,\
    gettext,gfortran,gh,ghc,git-lfs,glab,gnuplot,goimports,gpg,groovy,grpcurl,gs,gsutil,gunzip,gzip,hadolint,helm,hexdump,\
    hg,host,hostname,htop,http,hugo,hyperfine,iconv,identify,ifconfig,ip,ipython,java,jupyter,killall,kind,kotlin,\
    kustomize,latex,latexmk,lcov,ld,ldd,libreoffice,libtool,lldb,locate,lscpu,ltrace,lz4,m4,magick,man,md5sum,minikube,\
    mongo,mongosh,msgfmt,mysql,mysqldump,nano,nasm,nc,ncat,netcat,netstat,nginx,nm,nmap,nproc,nslookup,nvcc,nvidia-smi,nvm,\
    nx,objdump,ocaml,opam,openssl,pandoc,parallel,pdflatex,pdftotext,perf,pg_ctl,pg_dump,pg_isready,pg_restore,ping,\
    pkg-config,protoc,psql,pyenv,qemu-img,qmake,rbenv,readelf,realpath,redis-cli,redis-server,rsync,rustfmt,rustup,scala,\
    scp,screen,service,sha256sum,shfmt,socat,soffice,sox,sqlite,sqlite3,ss,stack,strace,svn,systemctl,tcpdump,telnet,\
    terraform,tesseract,tmux,tokei,top,traceroute,turbo,unrar,valgrind,vi,vim,wasm-pack,xelatex,xmllint,xz,yamllint,yq,\
    zip,zstd,\
    binutils,build-essential,coreutils,dnsutils,fd-find,graphviz,imagemagick,iproute2,net-tools,poppler-utils,\
    postgresql-client,procps,psmisc,ripgrep,\
    crypto,curses,dl,ffi,gmp,jpeg,ncurses,png,pq,pthread,readline,rt,ssl,zlib,zlib1g,\
    project.assets.json";

/// Packages, and the modules that they bring.
pub const PYTHON_PACKAGES: &str = "\
    aiohttp,alembic,asgiref,attr,attrs,beautifulsoup4,boto3,bs4,celery,certifi,cffi,click,cryptography,cv2,cython,dateutil,\
    docutils,factory-boy,faker,fastapi,flask,freezegun,gunicorn,h5py,httpx,hypothesis,jinja2,jsonschema,jwt,lxml,markdown,\
    matplotlib,mock,networkx,numpy,opencv-python,openpyxl,packaging,pandas,pil,pillow,pkg_resources,pluggy,protobuf,psutil,\
    psycopg,psycopg-binary,psycopg2,psycopg2-binary,pyarrow,pydantic,pygments,pyjwt,pymongo,pymysql,pytest-asyncio,pytest-cov,\
    pytest-django,pytest-mock,pytest-timeout,pytest-xdist,python-dateutil,python-dotenv,pytz,pyyaml,redis,requests,rich,\
    scikit-image,scikit-learn,scipy,seaborn,setuptools,six,skimage,sklearn,sphinx,sqlalchemy,sqlparse,sympy,tensorflow,tomli,\
    torch,tqdm,transformers,typing_extensions,tzdata,urllib3,uvicorn,wheel,xdist";

pub const NODE_PACKAGES: &str = "\
    axios,babel,esbuild,express,jsdom,lodash,nodemon,prisma,react,rimraf,rollup,sass,supertest,ts-jest,typescript,vue,zod";

/// The words that paths, tasks, options and settings are made of.
pub const PARTS: &str = "\
    activate,all,amd64,anaconda,android,api,app,apps,args,arm64,ascii,assemble,assets,backend,base,bash,bat,bench,benchmarks,bin,\
    binary,browser,build,builds,bundle,cache,cfg,cgo,check,checks,ci,cjs,clean,cli,client,cmd,common,compile,compose,conda,conf,\
    config,configs,configuration,configure,core,cov,coverage,cpu,cuda,cwd,daemon,data,db,debug,default,deploy,deps,dev,\
    devel,development,dir,directory,dist,doc,docs,e2e,engine,env,environment,envs,error,esm,example,examples,exe,exec,\
    experimental,extra,extras,false,fast,features,file,files,filter,fish,fix,fmt,format,framework,from,frontend,frozen,\
    full,gen,generate,global,gnu,gpu,group,groups,headless,home,import,importlib,include,index,info,ini,init,install,\
    integration,internal,ios,isolated,jar,jobs,js,json,jsx,latest,lib,libs,lint,linux,loader,local,lock,locked,lockfile,\
    macos,main,makefile,manage,manifest,max,memory,migrate,miniconda,miniforge,mjs,mod,mode,module,modules,name,native,\
    nightly,no,node,none,off,offline,old,on,only,opt,optional,out,output,package,packages,parallel,path,php,pkg,platform,\
    prefix,preserve,profile,project,projects,ps1,py,pyproject,python,pythonpath,qa,race,rb,rcfile,readonly,recursive,register,release,\
    require,requirements,rootdir,run,runner,runtests,save,script,scripts,sdk,seed,serve,server,service,services,settings,\
    setup,sh,share,shared,short,site,size,slow,smoke,source,space,spec,sql,src,stable,stage,staging,start,std,strip,suite,\
    sync,system,tags,target,test,testing,tests,third,toml,tool,tools,true,ts,tsconfig,txt,type,typecheck,types,ui,unit,\
    upgrade,use,usr,util,utils,vendor,venv,venvs,verbose,verify,virtualenvs,vm,warn,warning,wasm,watch,web,win,windows,\
    with,workspace,workspaces,x86,xml,yaml,yes,yml,\
    buildvcs,csproj,sln,net,py38,py39,py310,py311,py312,py313,py314,\
    agg,ap,central,cn,east,en,eu,north,northeast,posix,south,southeast,us,utc,utf,west,zh,\
    com,crates,docker,github,githubusercontent,gitlab,golang,google,huggingface,io,maven,npmjs,org,proxy,pypi,\
    pythonhosted,raw,registry,rubygems,www";
