# Values for the Zero to JupyterHub Helm chart. NOT TESTED: no cluster has run them.
# Replace each word in capitals. docs/hub.md says what the image, repository and volume hold.

# The chart's own default is a public address where any name and any password signs in.
# So Helm refuses this file while the next line is in it, because the chart has no such setting.
CHOOSE_AN_AUTHENTICATOR_BELOW_THEN_DELETE_THIS_LINE: true
hub:
  config:
    JupyterHub:
      # The hub does not start with this value. Without the line, it would let everyone in.
      authenticator_class: YOUR_AUTHENTICATOR
    Authenticator:
      allow_all: false
      allowed_users: [] # your class
singleuser:
  image:
    name: YOUR_IMAGE
    tag: YOUR_TAG
  defaultUrl: /lab/tree/tokenlab-course/notebooks/01_why_tokenize.ipynb
  memory:
    guarantee: 1G
    limit: 3G
  extraEnv:
    TOKENLAB_DATA: /srv/tokenlab-data
    OMP_NUM_THREADS: "1"
  lifecycleHooks:
    postStart:
      exec:
        command: [gitpuller, YOUR_REPOSITORY_URL, main, tokenlab-course]
  storage:
    extraVolumes:
      - name: tokenlab-data
        persistentVolumeClaim:
          claimName: YOUR_READ_ONLY_MANY_CLAIM
    extraVolumeMounts:
      - name: tokenlab-data
        mountPath: /srv/tokenlab-data
        readOnly: true
